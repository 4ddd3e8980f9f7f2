import { categoryName, DeleteButton } from "../../forms/parts.js";
import { differing, useRow } from "../../forms/writing.js";
import { Button, Field, Form, h, Icon, loaded, openSheet, queryString, Section, t, useLoad } from "../../kit.js";

export function Categories() {
  const chip = (category) =>
    category.id
      ? h("button.chip", { key: category.key, type: "button", onclick: () => edit(category) }, category.name, h(Icon, { name: "edit" }))
      : h("a.chip", { key: category.key, href: `/ledger${queryString({ category: category.key })}` }, categoryName(category.key));
  const add = h(Button, { kind: "quiet", small: true, icon: "plus", onclick: () => void edit() }, t("ledger.categories.add"));
  return h(
    Section,
    { title: t("ledger.categories.title"), actions: add },
    loaded(useLoad("/ledger/categories"), ({ items }) => h(".chips", items.map(chip))),
    h("p.muted.small", t("ledger.categories.hint")),
  );
}

function edit(category) {
  return openSheet({ title: category?.name ?? t("ledger.categories.add") }, (close) => h(CategoryForm, { category, close }));
}

function CategoryForm({ category, close }) {
  const { opened, add, change, remove } = useRow("/ledger/categories", category, close);
  return h(
    Form,
    { onSubmit: (values) => (opened ? change(differing(values, opened)) : add(values)), onCancel: close, extra: opened && h(DeleteButton, { onclick: remove }) },
    h(Field, { label: t("forms.name"), name: "name", value: opened?.name, maxlength: 60, required: true, autofocus: true }),
  );
}
