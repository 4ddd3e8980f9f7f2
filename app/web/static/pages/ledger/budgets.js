import { AmountFields, CategoryField, DeleteButton } from "../../forms/parts.js";
import { differing, useRow } from "../../forms/writing.js";
import { Button, Empty, Form, format, h, List, loaded, openSheet, Section, t, useLoad, useState } from "../../kit.js";
import { budgetName, Standing } from "../../rows/budget.js";
import { Categories } from "./categories.js";
import { Stepper } from "./filters.js";
import { firstDay } from "./periods.js";

export function Budgets() {
  const [month, setMonth] = useState(format.today().slice(0, 7));
  const budgets = useLoad("/ledger/budgets", { day: firstDay(month) });
  const row = (budget) =>
    h(
      "li.item",
      { key: budget.id },
      h(".item-main.ledger-budget", h(Standing, { budget })),
      h(".item-actions", h(Button, { kind: "quiet", icon: "edit", label: `${t("common.edit")}: ${budgetName(budget)}`, onclick: () => void edit(budget) })),
    );
  const add = h(Button, { kind: "quiet", small: true, icon: "plus", onclick: () => void edit() }, t("ledger.budgets.add"));
  return h(
    ".columns",
    h(
      Section,
      { title: t("ledger.budgets.title"), actions: add },
      loaded(budgets, ({ items }) =>
        items.length
          ? [h(Stepper, { period: month, onChange: setMonth }), h(List, items.map(row))]
          : h(".panel", h(Empty, { icon: "chart", title: t("ledger.budgets.empty"), text: t("ledger.budgets.teach"), examples: t("ledger.budgets.examples") })),
      ),
    ),
    h(Categories),
  );
}

function edit(budget) {
  return openSheet({ title: budget ? budgetName(budget) : t("ledger.budgets.add") }, (close) => h(BudgetForm, { budget, close }));
}

function BudgetForm({ budget, close }) {
  const { opened, add, change, remove } = useRow("/ledger/budgets", budget, close);
  const onSubmit = (values) => (opened ? change({ amount: values.amount, ...differing(values, opened) }) : add(values));
  return h(
    Form,
    { onSubmit, onCancel: close, extra: opened && h(DeleteButton, { onclick: remove }) },
    !opened && h(CategoryField, { blank: t("ledger.budgets.overall") }),
    h(AmountFields, { label: t("ledger.budgets.amount"), value: opened?.amount, currency: opened?.currency, autofocus: true }),
  );
}
