import { EntryForm } from "../../forms/entry.js";
import { Button, Empty, format, h, List, loaded, More, Notice, setQuery, t, useEffect, useLoad, usePaged, useRef, useState } from "../../kit.js";
import { Days } from "../../rows/days.js";
import { EntryItem } from "../../rows/entry.js";
import { Filters, filtersIn } from "./filters.js";
import { Overview } from "./overview.js";
import { spanOf, unitOf } from "./periods.js";
import { Selection } from "./selection.js";

export function Entries({ query }) {
  const filters = filtersIn(query);
  const searching = filters.q || filters.person || filters.account || filters.tag;
  const period = unitOf(query.period) ? query.period : searching ? "all" : format.today().slice(0, 7);
  const entries = usePaged("/ledger/entries", { ...filters, ...spanOf(period) });
  const waiting = useLoad("/ledger/duplicates", { limit: 1 }).data?.items.length > 0;
  return [
    h(Filters, { filters, period }),
    waiting && h(Notice, { kind: "warning" }, h("a", { href: "/ledger/files" }, t("ledger.duplicates.waiting"))),
    h(
      ".ledger-columns",
      entries.data?.length > 0 && h(Overview, { filters, period }),
      h(
        ".stack.ledger-entries",
        { "aria-busy": entries.loading },
        loaded(entries, (items) => h(EntryList, { items, empty: h(Nothing, { filtered: Object.keys(filters).length > 0, period }) })),
        h(More, { of: entries }),
      ),
    ),
  ];
}

function EntryList({ items, empty }) {
  const [editing, setEditing] = useState(null);
  const [chosen, setChosen] = useState(null);
  const closed = useRef();
  useEffect(() => void (editing || document.getElementById(`entry-${closed.current}`)?.querySelector("button").focus({ preventScroll: true })), [editing]);

  // The open entry keeps its place and its typing, even if it is moved or deleted elsewhere meanwhile.
  const others = items.filter((entry) => entry.id !== editing?.id);
  const shown = editing ? [...others, editing].sort((a, b) => b.date.localeCompare(a.date) || b.id - a.id) : items;

  function close() {
    closed.current = editing.id;
    setEditing((open) => (open === editing ? null : open));
  }

  function tickable(entry) {
    const checked = chosen.includes(entry.id);
    const toggle = () => setChosen(checked ? chosen.filter((id) => id !== entry.id) : [...chosen, entry.id]);
    const icon = h("input", { type: "checkbox", checked, onchange: toggle });
    return h(EntryItem, { key: entry.id, entry, icon, tag: "label", class: checked && "ledger-chosen" });
  }

  const row = (entry) =>
    entry === editing
      ? h(Editor, { key: entry.id, entry, close })
      : h(EntryItem, { key: entry.id, id: `entry-${entry.id}`, entry, onclick: () => setEditing(entry) });
  const days = h(Days, { items: shown, dayOf: (entry) => entry.date, draw: (ofDay) => h(List, ofDay.map(chosen ? tickable : row)) });
  return shown.length ? [h(Selection, { items, chosen, setChosen }), days] : empty;
}

function Editor({ entry, close }) {
  const box = useRef();
  useEffect(() => {
    box.current.focus({ preventScroll: true });
    box.current.scrollIntoView({ block: "nearest" });
  }, []);
  const onkeydown = (event) => event.key === "Escape" && !event.isComposing && close();
  const label = t("forms.entry.edit", { id: entry.id });
  return h("li.item.ledger-editor", { ref: box, tabindex: -1, "aria-label": label, onkeydown }, h("h3", label), h(EntryForm, { entry, close }));
}

function Nothing({ filtered, period }) {
  const any = useLoad("/ledger/entries", { limit: 1 }).data?.items.length;
  const widen = any > 0 && period !== "all" && h(Button, { onclick: () => setQuery({ period: "all" }) }, t("ledger.see_all_time"));
  if (filtered) return h(Empty, { icon: "search", title: t("ledger.no_match") }, widen);
  const bring = h(Button, { kind: "quiet", icon: "upload", href: "/ledger/files" }, t("ledger.import_instead"));
  const title = t(any ? "ledger.empty_period" : "ledger.empty");
  return h(Empty, { icon: "ledger", title, text: t("ledger.teach"), examples: t("ledger.examples") }, widen || bring);
}
