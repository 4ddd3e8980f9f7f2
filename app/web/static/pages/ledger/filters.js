// What narrows the entries. It all lives in the address, so that a view can be kept or sent.

import { KINDS } from "../../forms/entry.js";
import { AccountField, CategoryField, categoryName, choices } from "../../forms/parts.js";
import { Button, Field, Form, format, h, Icon, openSheet, Search, Segmented, setQuery, t, useEffect, useRef } from "../../kit.js";
import { around, firstDay, nameOf, shifted, spanOf, unitOf } from "./periods.js";

const NAMES = ["q", "kind", "category", "account", "tag", "currency", "person", "over", "without"];
const SHOWN = { kind: (kind) => t(`ledger.kind.${kind}`), category: categoryName, tag: (tag) => `#${tag}`, over: (amount) => `> ${amount}`, without: (key) => t("ledger.without_chip", { name: categoryName(key) }) };

export function filtersIn(query) {
  const isValid = (name) => query[name] && (name !== "kind" || KINDS.includes(query.kind));
  return Object.fromEntries(NAMES.filter(isValid).map((name) => [name, query[name]]));
}

export function Filters({ filters, period }) {
  const [timer, box] = [useRef(), useRef()];
  useEffect(() => () => clearTimeout(timer.current), []);
  // The address follows the box, so writing it back while the user types would cut into an input method.
  useEffect(() => {
    if (document.activeElement !== box.current) box.current.value = filters.q ?? "";
  }, [filters.q]);

  function search(q) {
    clearTimeout(timer.current);
    timer.current = setTimeout(setQuery, 250, { q });
  }

  const { q, ...chosen } = filters;
  const chip = ([name, value]) => {
    const text = SHOWN[name]?.(value) ?? value;
    const props = { key: name, type: "button", "aria-label": t("ledger.remove_filter", { text }), onclick: () => setQuery({ [name]: null }) };
    return h("button.chip.ledger-filter", props, text, h(Icon, { name: "close" }));
  };
  return h(
    ".ledger-filters",
    h(Periods, { period }),
    h(
      ".row.ledger-search",
      h(Search, { label: t("ledger.search"), ref: box, maxlength: 200, onInput: search }),
      h(Button, { icon: "filter", label: t("ledger.filters"), onclick: () => void chooseFilters(filters, period) }),
    ),
    Object.keys(chosen).length > 0 && h(".chips", Object.entries(chosen).map(chip)),
  );
}

export function Stepper({ period, onChange }) {
  const steps = !["all", "range"].includes(unitOf(period));
  const step = (count, icon, label) => steps && h(Button, { kind: "quiet", icon, label, onclick: () => onChange(shifted(period, count)) });
  return h(".stepper", step(-1, "left", t("common.previous")), h("span", { "aria-live": "polite" }, nameOf(period)), step(1, "right", t("common.next")));
}

function Periods({ period }) {
  const { start, end } = spanOf(period);
  const day = !start || (start <= format.today() && format.today() < end) ? format.today() : firstDay(start);
  const options = choices("ledger.unit", ["month", "year", "all"]);
  return h(
    ".row.ledger-periods",
    h(Stepper, { period, onChange: (next) => setQuery({ period: next }) }),
    h(Segmented, { label: t("ledger.period"), options, value: unitOf(period), onChange: (unit) => setQuery({ period: around(day, unit) }) }),
  );
}

function chooseFilters(filters, period) {
  const { start = "", end } = spanOf(period);
  const last = end ? format.addDays(end, -1) : "";
  const any = t("common.all");
  return openSheet({ title: t("ledger.filters") }, (close) => {
    function onSubmit({ from, to, ...chosen }) {
      const days = from || to ? [from || "1970-01-01", to || format.today()].sort().join("..") : "all";
      setQuery({ ...chosen, period: from === start && to === last ? period : days });
      close();
    }
    const day = { type: "date", min: "1970-01-01", max: "2198-12-31" };
    return h(
      Form,
      { onSubmit, onCancel: close, submit: t("ledger.apply") },
      h(
        ".pair",
        h(Field, { label: t("ledger.from"), name: "from", value: start, ...day }),
        h(Field, { label: t("ledger.to"), name: "to", value: last, ...day }),
        h(Field, { label: t("forms.kind"), name: "kind", value: filters.kind, options: [{ value: "", label: any }, ...choices("ledger.kind", KINDS)] }),
        h(CategoryField, { value: filters.category, blank: any }),
        h(AccountField, { value: filters.account }),
        h(Field, { label: t("ledger.tag"), name: "tag", value: filters.tag, maxlength: 60 }),
        h(Field, { label: t("forms.currency"), name: "currency", value: filters.currency, maxlength: 3, placeholder: any }),
        h(Field, { label: t("ledger.loans.person"), name: "person", value: filters.person, maxlength: 60 }),
        h(Field, { label: t("ledger.over"), name: "over", value: filters.over, inputmode: "decimal", hint: t("ledger.over_hint"), maxlength: 60 }),
        h(CategoryField, { label: t("ledger.without"), name: "without", value: filters.without, blank: t("ledger.nothing") }),
      ),
    );
  });
}
