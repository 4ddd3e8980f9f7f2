// Savings goals, each with what it needs a month.

import { AccountField, DeleteButton } from "../../forms/parts.js";
import { differing, useRow } from "../../forms/writing.js";
import { Button, Empty, Field, Form, format, h, List, loaded, Meter, openSheet, Section, t, useLoad } from "../../kit.js";

const nameOf = (goal) => goal.name || t("ledger.goals.unnamed");

export function Goals() {
  const row = (goal) =>
    h(
      "li.item",
      { key: goal.id },
      h(".item-main.ledger-budget.ledger-goal", h(Progress, { goal })),
      h(".item-actions", h(Button, { kind: "quiet", icon: "edit", label: `${t("common.edit")}: ${nameOf(goal)}`, onclick: () => void edit(goal) })),
    );
  const add = h(Button, { kind: "quiet", small: true, icon: "plus", onclick: () => void edit() }, t("ledger.goals.add"));
  const empty = h(".panel", h(Empty, { icon: "chart", title: t("ledger.goals.empty"), text: t("ledger.goals.teach"), examples: t("ledger.goals.examples") }));
  return h(
    Section,
    { title: t("ledger.goals.title"), actions: add },
    loaded(useLoad("/ledger/goals"), ({ items }) => (items.length ? h(List, items.map(row)) : empty)),
  );
}

function Progress({ goal }) {
  const money = (amount) => format.money(amount, goal.currency);
  const pace = goal.monthly ? t("ledger.goals.monthly", { amount: money(goal.monthly) }) : t("ledger.goals.left", { amount: money(goal.left) });
  const facts = [t("ledger.budgets.used", { spent: money(goal.saved), amount: money(goal.amount) }), goal.deadline && t("ledger.goals.by", { day: format.date(goal.deadline) }), goal.account];
  return h(
    ".standing",
    h(".row", h("span.grow.truncate", nameOf(goal)), h("span.amount.small", Number(goal.left) ? pace : t("ledger.goals.reached"))),
    h(Meter, { label: nameOf(goal), share: goal.saved / goal.amount }),
    h("span.item-detail", facts.filter(Boolean).join(" · ")),
  );
}

function edit(goal) {
  return openSheet({ title: goal ? nameOf(goal) : t("ledger.goals.add") }, (close) => h(GoalForm, { goal, close }));
}

function GoalForm({ goal, close }) {
  const { opened, add, change, remove } = useRow("/ledger/goals", goal, close);

  function onSubmit({ deadline, ...typed }) {
    const values = deadline ? { ...typed, deadline } : typed;
    if (!opened) return add(values);
    const leavesAccount = opened.account && !values.account;
    return change({ ...differing(values, opened), ...(leavesAccount && { saved: values.saved || "0" }) });
  }

  const amount = { inputmode: "decimal", autocomplete: "off" };
  return h(
    Form,
    { onSubmit, onCancel: close, extra: opened && h(DeleteButton, { onclick: remove }) },
    h(Field, { label: t("forms.name"), name: "name", value: opened?.name, maxlength: 60, autofocus: true }),
    h(
      ".pair",
      h(Field, { label: t("forms.amount"), name: "amount", value: opened?.amount, required: true, ...amount }),
      h(Field, { label: t("ledger.goals.deadline"), name: "deadline", type: "date", value: opened?.deadline ?? "" }),
      h(Field, { label: t("ledger.goals.saved"), name: "saved", value: opened?.saved, ...amount }),
      h(AccountField, { label: t("ledger.goals.account"), value: opened?.account }),
    ),
  );
}
