// The card of a change: its rows as they are now, and a stub with what was done, Edit and Undo.

import { api, Badge, Button, h, Icon, t } from "../../kit.js";
import { CategoryIcon } from "../../rows/entry.js";

const ICONS = { entry: "ledger", reminder: "bell", memory: "memory", budget: "wallet", recurring: "repeat", note: "notes", conversation: "chat" };
const EDITORS = {
  entry: async (id) => (await import("../../forms/entry.js")).editEntry(id),
  reminder: async (id) => (await import("../../forms/reminder.js")).editReminder(id),
  memory: async (id) => (await import("../../forms/memory.js")).editMemory(id),
};

const numberOf = (row) => Number(row.name.split("/")[1]);
/** A receipt's line reads "Recorded #41  lunch · $12.50". */
const partsOf = (row) => row.line.split(`#${numberOf(row)}  `).map((part) => part.trim());

export function Receipt({ card }) {
  const rows = card.rows.filter((row) => row.line);
  const [only] = rows.length === 1 ? rows : [];
  const verbs = Map.groupBy(rows, (row) => partsOf(row)[0]);
  const done = [...verbs].map(([verb, some]) => `${verb} ${some.map((row) => `#${numberOf(row)}`).join(" ")}`).join(" · ");
  return h(
    "article.card.receipt",
    h("ul", rows.map((row) => h(Row, { key: row.name, row, showsFate: card.undo !== "done" }, !only && h(Edit, { row })))),
    card.rest && h("p.card-note.lines", card.rest),
    h(Stub, { card, done }, only && h(Edit, { row: only }, t("common.edit"))),
  );
}

function Row({ row, showsFate, children }) {
  const { amount, ...cells } = row.cells ?? {};
  const isLive = row.cells && row.fate !== "undone";
  // A row that an undo brought back is not gone, so what is struck out is the change to it.
  const isRestored = row.fate === "undone" && row.action !== "added";
  const [title, ...details] = !isLive
    ? [partsOf(row).slice(isRestored ? 0 : 1).join(" ")]
    : row.noun === "entry"
      ? [cells.note, cells.category, cells.date].filter(Boolean)
      : Object.values(cells).filter(Boolean);
  return h(
    "li.receipt-row",
    { class: !isLive && "gone" },
    h("span.item-icon", isLive && row.category ? h(CategoryIcon, row) : h(Icon, { name: ICONS[row.noun] ?? "check" })),
    h(
      ".grow",
      h("p.receipt-title", title),
      details.length > 0 && h("p.item-detail", details.join(" · ")),
      isLive && row.fate === "standing" && row.was && h("p.item-detail", t("chat.was", { was: row.was })),
    ),
    isLive && amount && h("span.receipt-amount", amount),
    children,
    showsFate && row.fate !== "standing" && h(Since, { row }),
  );
}

function Since({ row }) {
  const isChanged = row.fate === "changed";
  return h(
    "p.receipt-since.item-detail",
    h(Badge, { kind: isChanged && "warning" }, t(`chat.fates.${row.fate}`)),
    isChanged && t("chat.receipt_said", { line: partsOf(row)[1] }),
  );
}

function Edit({ row, children }) {
  const edit = row.cells && row.fate !== "undone" && EDITORS[row.noun];
  const label = children ? null : t("chat.edit_row", { number: numberOf(row) });
  return edit && h(Button, { kind: "quiet", small: true, icon: "edit", label, onclick: () => edit(numberOf(row)) }, ...(children ?? []));
}

/** The foot of any card whose tool changed rows. */
export function Stub({ card, done, children }) {
  const undo = () => api.post("/undo", { change_id: card.change_id, rows: card.rows.map((row) => row.name) });
  const isUndone = card.undo === "done";
  return h(
    "footer.stub",
    { class: isUndone && "undone" },
    h("p.grow", { "aria-live": "polite" }, h(Icon, { name: isUndone ? "undo" : "check" }), h("span", isUndone ? t("common.undone") : done)),
    children,
    card.undo === "possible" && h(Button, { kind: "quiet", small: true, icon: "undo", onclick: undo }, t("common.undo")),
  );
}
