// The rules that file a payee under a category.

import { CategoryField, categoryName, DeleteButton } from "../../forms/parts.js";
import { useRow } from "../../forms/writing.js";
import { Button, Field, Form, h, Item, List, loaded, openSheet, Section, t, useLoad } from "../../kit.js";
import { CategoryIcon } from "../../rows/entry.js";

export function Rules() {
  const row = (rule) => h(Item, { key: rule.id, icon: h(CategoryIcon, rule), title: rule.payee, detail: categoryName(rule.category), onclick: () => edit(rule) });
  const add = h(Button, { kind: "quiet", small: true, icon: "plus", onclick: () => void edit() }, t("ledger.rules.add"));
  return h(
    Section,
    { title: t("ledger.rules.title"), actions: add },
    loaded(useLoad("/ledger/rules"), ({ items }) => (items.length ? h(List, items.map(row)) : h("p.muted.small", t("ledger.rules.empty")))),
  );
}

function edit(rule) {
  return openSheet({ title: t(rule ? "ledger.rules.edit" : "ledger.rules.add") }, (close) => h(RuleForm, { rule, close }));
}

function RuleForm({ rule, close }) {
  const { opened, add, change, remove } = useRow("/ledger/rules", rule, close);
  return h(
    Form,
    { onSubmit: opened ? change : add, onCancel: close, extra: opened && h(DeleteButton, { onclick: remove }) },
    h(Field, { label: t("ledger.rules.payee"), name: "payee", value: opened?.payee, hint: t("ledger.rules.hint"), maxlength: 200, required: true, autofocus: true }),
    h(CategoryField, { value: opened?.category }),
  );
}
