import { AmountFields, DeleteButton } from "../../forms/parts.js";
import { useRow } from "../../forms/writing.js";
import { Button, Empty, Field, Form, format, h, Item, List, loaded, openSheet, queryString, Section, Switch, t, useLoad } from "../../kit.js";
import { Loans } from "./loans.js";

export function Accounts() {
  const row = (account) =>
    h(Item, {
      key: account.id,
      icon: "wallet",
      title: account.name,
      href: `/ledger${queryString({ account: account.name })}`,
      end: h("span.ledger-balances", account.balances.map((each) => h("span.amount", format.money(each.amount, each.currency)))),
      actions: h(Button, { kind: "quiet", icon: "edit", label: `${t("common.edit")}: ${account.name}`, onclick: () => void edit(account) }),
    });
  const add = h(Button, { kind: "quiet", small: true, icon: "plus", onclick: () => void edit() }, t("ledger.accounts.add"));
  return h(
    ".columns",
    h(
      Section,
      { title: t("ledger.accounts.title"), actions: add },
      loaded(useLoad("/ledger/accounts"), ({ items }) =>
        items.length
          ? h(List, items.map(row))
          : h(".panel", h(Empty, { icon: "wallet", title: t("ledger.accounts.empty"), text: t("ledger.accounts.teach"), examples: t("ledger.accounts.examples") })),
      ),
    ),
    h(Loans),
  );
}

function edit(account) {
  return openSheet({ title: account?.name ?? t("ledger.accounts.add") }, (close) => h(AccountForm, { account, close }));
}

function AccountForm({ account, close }) {
  const { opened, add, change, remove } = useRow("/ledger/accounts", account, close);
  const { amount = "", currency } = opened?.balances[0] ?? {};

  // A phone's decimal keypad has no minus sign.
  function onSubmit({ amount: typed, owed, ...rest }) {
    return (opened ? change : add)({ ...rest, balance: owed ? `-${typed.trim().replace(/^-/, "")}` : typed });
  }

  return h(
    Form,
    { onSubmit, onCancel: close, extra: opened && h(DeleteButton, { label: t("ledger.accounts.close"), onclick: remove }) },
    !opened && h(Field, { label: t("forms.name"), name: "name", maxlength: 60, required: true, autofocus: true }),
    h(AmountFields, { label: t("ledger.accounts.balance"), value: amount.replace("-", ""), currency }),
    h(Switch, { label: t("ledger.accounts.owed"), name: "owed", checked: amount.startsWith("-") }),
  );
}
