// The card of any tool: its own from cards/<kind>.js if it has one, or else its table or its text.

import { Badge, h, t, Table } from "../../kit.js";
import { Lazy } from "../../shell/lazy.js";
import { Stub } from "./receipt.js";

const KINDS = document.documentElement.dataset.cards.split(" ");
const FIGURES = new Set(["amount", "change", "balance", "spent", "left"]);

export function hasOwnCard(data) {
  return Boolean(data?.kind) && KINDS.includes(data.kind);
}

export function Result({ card }) {
  const { data, table, text, title } = card;
  const body = hasOwnCard(data)
    ? h(Lazy, { module: `cards/${data.kind}.js`, unseen: true, data, card })
    : table
      ? h(Listing, { table })
      : h("p.plain", text);
  return h(
    "article.card",
    { class: card.undo === "done" && "undone" },
    h(".card-body", h("h2.card-title", title), body),
    card.change_id && h(Stub, { card, done: t("common.done") }, h(Since, { card })),
  );
}

function Since({ card: { rows, undo } }) {
  if (undo === "done" || rows.every((row) => row.fate === "standing")) return null;
  return h(Badge, { kind: "warning" }, t(rows.every((row) => row.fate === "deleted") ? "chat.fates.deleted" : "chat.fates.changed"));
}

function Listing({ table }) {
  // The terminal draws its bars with block characters.
  const columns = Object.entries(table.columns)
    .filter(([name]) => name !== "bar")
    .map(([name, label]) => ({ name, label, numeric: FIGURES.has(name), cell: name === "id" && ((row) => h("span.muted", row.id)) }));
  return [
    h("p.card-headline.lines", table.title),
    h(Table, { label: table.title, columns, rows: table.rows, keyOf: () => null }),
    table.footer && h("p.muted.small.lines", table.footer),
  ];
}
