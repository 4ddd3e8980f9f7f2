import { AccountField, AmountFields, CategoryField, choices, DeleteButton } from "../../forms/parts.js";
import { repeatOptions, repetitions, whenWords } from "../../forms/timing.js";
import { differing, useRow } from "../../forms/writing.js";
import { Button, Empty, Field, Form, format, h, Item, List, loaded, openSheet, Section, Segmented, t, useLoad, useState } from "../../kit.js";
import { Amount, CategoryIcon, headingOf } from "../../rows/entry.js";
import { Outlook } from "./outlook.js";

export function Recurring() {
  const row = (rule) =>
    h(Item, {
      key: rule.id,
      icon: h(CategoryIcon, rule),
      title: rule.note || headingOf(rule),
      detail: [
        rule.left ? t("ledger.goals.left", { amount: format.money(rule.left, rule.currency) }) : rule.rule,
        rule.next_date ? t("ledger.recurring.next", { day: format.date(rule.next_date) }) : t("ledger.recurring.ended"),
      ].join(" · "),
      end: h(Amount, rule),
      onclick: () => edit(rule),
    });
  const add = h(Button, { kind: "quiet", small: true, icon: "plus", onclick: () => void edit() }, t("ledger.recurring.add"));
  const rules = h(
    Section,
    { title: t("ledger.recurring.title"), actions: add },
    loaded(useLoad("/ledger/recurring"), ({ items }) =>
      items.length
        ? h(List, items.map(row))
        : h(".panel", h(Empty, { icon: "repeat", title: t("ledger.recurring.empty"), text: t("ledger.recurring.teach"), examples: t("ledger.recurring.examples") })),
    ),
  );
  return h(".columns", rules, h(Outlook));
}

function edit(rule) {
  return openSheet({ title: t(rule ? "ledger.recurring.edit" : "ledger.recurring.add") }, (close) => h(RecurringForm, { rule, close }));
}

function RecurringForm({ rule, close }) {
  const { opened, add, change, remove } = useRow("/ledger/recurring", rule, close);
  const [repeat, setRepeat] = useState(opened ? "kept" : "monthly");
  const tomorrow = format.addDays(format.today(), 1);

  const spreads = repeat === "instalments";
  const earliest = spreads ? format.today() : tomorrow;

  function onSubmit({ repeat, date, words, warn_days, ...typed }) {
    const values = { ...typed, warn_days: Number(warn_days) || (opened?.warn_days ? 0 : null) };
    const timing = repeat === "kept" ? {} : { when: whenWords({ repeat, date, words }) };
    return opened ? change({ ...differing(values, opened), ...timing }) : add({ ...values, ...timing });
  }

  const options = [...(opened ? [{ value: "kept", label: opened.rule }] : []), ...repeatOptions([...repetitions(), "words", ...(opened ? [] : ["instalments"])])];
  return h(
    Form,
    { onSubmit, onCancel: close, extra: opened && h(DeleteButton, { label: t("ledger.recurring.stop"), onclick: remove }) },
    !opened && h(Segmented, { label: t("forms.kind"), name: "kind", options: choices("ledger.kind", ["expense", "income"]), value: "expense" }),
    opened
      ? h(Field, { label: `${t("forms.amount")} (${opened.currency})`, name: "amount", value: opened.amount, inputmode: "decimal", required: true })
      : h(AmountFields, { autofocus: true }),
    h(Field, { label: t("forms.note"), name: "note", value: opened?.note, maxlength: 200, required: true }),
    h(
      ".pair",
      h(Field, { label: t("forms.reminder.repeat"), name: "repeat", options, value: repeat, onchange: (event) => setRepeat(event.target.value) }),
      !["kept", "words"].includes(repeat) && h(Field, { label: t("ledger.recurring.first"), name: "date", type: "date", value: earliest, min: earliest, required: true }),
    ),
    repeat === "words" && h(Field, { label: t("forms.reminder.words"), name: "words", hint: t("ledger.recurring.words_hint"), maxlength: 200, required: true }),
    spreads && h(Field, { label: t("ledger.recurring.instalments"), name: "instalments", type: "number", min: 2, max: 600, hint: t("ledger.recurring.instalments_hint"), required: true }),
    h(
      ".pair",
      h(Field, { label: t("ledger.recurring.warn"), name: "warn_days", type: "number", min: 0, max: 60, value: opened?.warn_days ?? "" }),
      opened && !opened.left && h(Field, { label: t("ledger.recurring.since"), name: "since", type: "date", min: tomorrow }),
    ),
    h(".pair", h(CategoryField, { value: opened?.category, blank: !opened && t("forms.automatic") }), !opened && h(AccountField)),
  );
}
