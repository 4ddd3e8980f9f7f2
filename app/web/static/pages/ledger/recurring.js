import { AccountField, AmountFields, CategoryField, choices, DeleteButton } from "../../forms/parts.js";
import { repeatOptions, repetitions, whenWords } from "../../forms/timing.js";
import { differing, useRow } from "../../forms/writing.js";
import { Button, Empty, Field, Form, format, h, Item, List, loaded, openSheet, Section, Segmented, t, useLoad, useState } from "../../kit.js";
import { Amount, CategoryIcon, headingOf } from "../../rows/entry.js";

export function Recurring() {
  const row = (rule) =>
    h(Item, {
      key: rule.id,
      icon: h(CategoryIcon, rule),
      title: rule.note || headingOf(rule),
      detail: `${rule.rule} · ${rule.next_date ? t("ledger.recurring.next", { day: format.date(rule.next_date) }) : t("ledger.recurring.ended")}`,
      end: h(Amount, rule),
      onclick: () => edit(rule),
    });
  const add = h(Button, { kind: "quiet", small: true, icon: "plus", onclick: () => void edit() }, t("ledger.recurring.add"));
  return h(
    Section,
    { title: t("ledger.recurring.title"), actions: add, class: "ledger-narrow" },
    loaded(useLoad("/ledger/recurring"), ({ items }) =>
      items.length
        ? h(List, items.map(row))
        : h(".panel", h(Empty, { icon: "repeat", title: t("ledger.recurring.empty"), text: t("ledger.recurring.teach"), examples: t("ledger.recurring.examples") })),
    ),
  );
}

function edit(rule) {
  return openSheet({ title: t(rule ? "ledger.recurring.edit" : "ledger.recurring.add") }, (close) => h(RecurringForm, { rule, close }));
}

function RecurringForm({ rule, close }) {
  const { opened, add, change, remove } = useRow("/ledger/recurring", rule, close);
  const [repeat, setRepeat] = useState(opened ? "kept" : "monthly");
  const tomorrow = format.addDays(format.today(), 1);

  function onSubmit({ repeat, date, words, ...values }) {
    const timing = repeat === "kept" ? {} : { when: whenWords({ repeat, date, words }) };
    return opened ? change({ ...differing(values, opened), ...timing }) : add({ ...values, ...timing });
  }

  const options = [...(opened ? [{ value: "kept", label: opened.rule }] : []), ...repeatOptions([...repetitions(), "words"])];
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
      !["kept", "words"].includes(repeat) && h(Field, { label: t("ledger.recurring.first"), name: "date", type: "date", value: tomorrow, min: tomorrow, required: true }),
    ),
    repeat === "words" && h(Field, { label: t("forms.reminder.words"), name: "words", hint: t("ledger.recurring.words_hint"), maxlength: 200, required: true }),
    h(".pair", h(CategoryField, { value: opened?.category, blank: !opened && t("forms.automatic") }), !opened && h(AccountField)),
  );
}
