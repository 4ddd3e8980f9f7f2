import { AccountField, AmountFields, choices } from "../../forms/parts.js";
import { useRow } from "../../forms/writing.js";
import { Button, Empty, Field, Form, format, h, Item, List, loaded, openSheet, queryString, Section, t, useLoad } from "../../kit.js";

export function Loans() {
  function row({ person, amount, currency }) {
    const owing = amount.startsWith("-");
    const repayment = { person, currency, amount: amount.replace("-", ""), action: owing ? "repaid" : "collected" };
    return h(Item, {
      key: `${person} ${currency}`,
      icon: "user",
      title: person,
      detail: t(owing ? "ledger.loans.owing" : "ledger.loans.owed", { amount: format.money(repayment.amount, currency) }),
      href: `/ledger${queryString({ person })}`,
      actions: h(Button, { small: true, onclick: () => void record(repayment) }, t("ledger.loans.settle")),
    });
  }
  const add = h(Button, { kind: "quiet", small: true, icon: "plus", onclick: () => void record({}) }, t("ledger.loans.add"));
  return h(
    Section,
    { title: t("ledger.loans.title"), actions: add },
    loaded(useLoad("/ledger/loans"), ({ items }) =>
      items.length
        ? h(List, items.map(row))
        : h(".panel", h(Empty, { icon: "users", title: t("ledger.loans.empty"), text: t("ledger.loans.teach"), examples: t("ledger.loans.examples") })),
    ),
  );
}

function record(loan) {
  return openSheet({ title: t(loan.person ? "ledger.loans.settle" : "ledger.loans.add") }, (close) => h(LoanForm, { loan, close }));
}

function LoanForm({ loan, close }) {
  const { add } = useRow("/ledger/loans", null, close);
  const actions = choices("ledger.loans.action", ["lent", "borrowed", "collected", "repaid"]);
  return h(
    Form,
    { onSubmit: add, onCancel: close },
    h(
      ".pair",
      h(Field, { label: t("ledger.loans.person"), name: "person", value: loan.person, maxlength: 60, required: true, autofocus: !loan.person }),
      h(Field, { label: t("forms.kind"), name: "action", options: actions, value: loan.action ?? "lent" }),
    ),
    h(AmountFields, { value: loan.amount, currency: loan.currency }),
    h(".pair", h(Field, { label: t("forms.date"), name: "date", type: "date", value: format.today(), max: format.today(), required: true }), h(AccountField)),
    h(Field, { label: t("forms.note"), name: "note", maxlength: 200 }),
  );
}
