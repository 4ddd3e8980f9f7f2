import { AmountFields, CategoryField, DeleteButton } from "../../forms/parts.js";
import { differing, useRow } from "../../forms/writing.js";
import { Button, Empty, Form, format, h, List, loaded, openSheet, Section, Switch, t, useLoad, useState } from "../../kit.js";
import { budgetName, Standing } from "../../rows/budget.js";
import { Categories } from "./categories.js";
import { Stepper } from "./filters.js";
import { Goals } from "./goals.js";
import { firstDay, nameOf } from "./periods.js";
import { Rules } from "./rules.js";

export function Budgets() {
  const [month, setMonth] = useState(format.today().slice(0, 7));
  const budgets = useLoad("/ledger/budgets", { day: firstDay(month) });
  const row = (budget) =>
    h(
      "li.item",
      { key: budget.id },
      h(".item-main.ledger-budget", h(Standing, { budget })),
      h(".item-actions", h(Button, { kind: "quiet", icon: "edit", label: `${t("common.edit")}: ${budgetName(budget)}`, onclick: () => void edit(month, budget) })),
    );
  const add = h(Button, { kind: "quiet", small: true, icon: "plus", onclick: () => void edit(month) }, t("ledger.budgets.add"));
  return h(
    ".columns",
    h(
      Section,
      { title: t("ledger.budgets.title"), actions: add },
      h(Stepper, { period: month, onChange: setMonth }),
      loaded(budgets, ({ items }) =>
        items.length
          ? h(List, items.map(row))
          : h(".panel", h(Empty, { icon: "chart", title: t("ledger.budgets.empty"), text: t("ledger.budgets.teach"), examples: t("ledger.budgets.examples") })),
      ),
    ),
    h(Goals),
    h(Categories),
    h(Rules),
  );
}

function edit(month, budget) {
  return openSheet({ title: budget ? budgetName(budget) : t("ledger.budgets.add") }, (close) => h(BudgetForm, { month, budget, close }));
}

function BudgetForm({ month, budget, close }) {
  const { opened, add, change, remove } = useRow("/ledger/budgets", budget, close);
  const [once, setOnce] = useState(Boolean(opened?.month));

  function onSubmit(values) {
    if (opened && once === Boolean(opened.month)) return change(differing(values, { ...opened, rollover: Boolean(opened.rolls_from) }));
    return add({ category: opened?.category, ...values, month: once ? firstDay(month) : null });
  }

  return h(
    Form,
    { onSubmit, onCancel: close, extra: opened && h(DeleteButton, { onclick: remove }) },
    !opened && h(CategoryField, { blank: t("ledger.budgets.overall") }),
    h(AmountFields, { label: t(once ? "forms.amount" : "ledger.budgets.amount"), value: opened?.amount, currency: opened?.currency, autofocus: true }),
    !opened?.month && h(Switch, { label: t("ledger.budgets.only", { month: nameOf(month) }), checked: once, onchange: (event) => setOnce(event.target.checked) }),
    !once && h(Switch, { label: t("ledger.budgets.rollover"), name: "rollover", checked: Boolean(opened?.rolls_from) }),
  );
}
