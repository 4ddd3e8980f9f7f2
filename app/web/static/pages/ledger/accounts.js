import { AmountFields, DeleteButton } from "../../forms/parts.js";
import { answering } from "../../forms/questions.js";
import { differing, useRow, write } from "../../forms/writing.js";
import { api, Button, Empty, Field, Form, format, h, Item, List, loaded, navigate, openSheet, Section, Switch, t, useLoad } from "../../kit.js";
import { Loans } from "./loans.js";
import { Register } from "./register.js";

export function Accounts({ query }) {
  const accounts = useLoad("/ledger/accounts", { closed: true });
  const shown = accounts.data?.items.find((each) => String(each.id) === query.id);
  if (shown) return h(Account, { account: shown, others: accounts.data.items.filter((each) => each !== shown && !each.closed) });
  const row = (account) =>
    h(Item, {
      key: account.id,
      icon: "wallet",
      title: account.name,
      detail: marksOf(account),
      href: `/ledger/accounts?id=${account.id}`,
      end: h("span.ledger-balances", { class: account.closed && "muted" }, balancesOf(account).map((each) => h("span.amount", each))),
      actions: h(Button, { kind: "quiet", icon: "edit", label: `${t("common.edit")}: ${account.name}`, onclick: () => void edit(account) }),
    });
  const add = h(Button, { kind: "quiet", small: true, icon: "plus", onclick: () => void state() }, t("ledger.accounts.add"));
  return h(
    ".columns",
    h(
      Section,
      { title: t("ledger.accounts.title"), actions: add },
      loaded(accounts, ({ items }) =>
        items.length
          ? h(List, items.toSorted((a, b) => a.closed - b.closed).map(row))
          : h(".panel", h(Empty, { icon: "wallet", title: t("ledger.accounts.empty"), text: t("ledger.accounts.teach"), examples: t("ledger.accounts.examples") })),
      ),
    ),
    h(Loans),
  );
}

const balancesOf = (account) => account.balances.map((each) => format.money(each.amount, each.currency));

function marksOf({ digits, is_default, closed, due_day }) {
  return [...digits.map((each) => `•••• ${each}`), due_day && t("ledger.due.day", { day: due_day }), is_default && t("ledger.accounts.default"), closed && t("ledger.accounts.closed")].filter(Boolean).join(" · ");
}

function Account({ account, others }) {
  const action = (label, onclick) => h(Button, { small: true, onclick: () => void onclick() }, label);
  return h(
    Section,
    { title: `${account.name} · ${balancesOf(account).join(" · ")}`, hint: marksOf(account), class: "ledger-narrow ledger-register" },
    h(
      ".row.wrap",
      action(t(account.closed ? "ledger.accounts.reopen" : "ledger.accounts.check"), () => state(account)),
      action(t("common.edit"), () => edit(account)),
      others.length > 0 && action(t("ledger.accounts.merge"), () => merge(account, others)),
    ),
    h(Register, { id: account.id }),
  );
}

function state(account) {
  return openSheet({ title: account?.name ?? t("ledger.accounts.add") }, (close) => h(BalanceForm, { account, close }));
}

function BalanceForm({ account, close }) {
  const { opened, change } = useRow("/ledger/accounts", account, close);
  const { amount = "", currency } = opened?.balances[0] ?? {};

  // A phone's decimal keypad has no minus sign.
  async function onSubmit({ amount: typed, owed, ...rest }) {
    const body = { ...rest, gap: "ask", balance: owed ? `-${typed.trim().replace(/^-/, "")}` : typed };
    if (opened) {
      // A currency needs its figure. With neither, a closed account is only opened again.
      const changes = differing(body, { balance: amount, currency, gap: "ask" });
      if (Object.keys(changes).length) return change({ ...changes, balance: body.balance, gap: "ask" });
      return change(opened.closed ? { gap: "ask" } : {});
    }
    const answer = await write(answering(({ account: name = body.name, ...sent }) => api.post("/ledger/accounts", { ...sent, name }), body));
    if (answer) close(answer);
  }

  return h(
    Form,
    { onSubmit, onCancel: close },
    !opened && h(Field, { label: t("forms.name"), name: "name", maxlength: 60, required: true, autofocus: true }),
    h(AmountFields, { label: t("ledger.accounts.balance"), value: amount.replace("-", ""), currency }),
    h(Switch, { label: t("ledger.accounts.owed"), name: "owed", checked: amount.startsWith("-") }),
  );
}

function edit(account) {
  return openSheet({ title: account.name }, (close) => h(DetailsForm, { account, close }));
}

function DetailsForm({ account, close }) {
  const { opened, remove } = useRow("/ledger/accounts", account, close);

  async function onSubmit({ digits, ...typed }) {
    const changes = differing({ ...typed, due_day: Number(typed.due_day), digits: digits.match(/\d+/g) ?? [] }, { ...opened, default: opened.is_default, due_day: opened.due_day ?? 0 });
    close(Object.keys(changes).length > 0 && (await write(api.patch(`/ledger/accounts/${opened.id}/details`, changes))));
  }

  return h(
    Form,
    { onSubmit, onCancel: close, extra: !opened.closed && h(DeleteButton, { label: t("ledger.accounts.close"), onclick: remove }) },
    h(Field, { label: t("forms.name"), name: "name", value: opened.name, maxlength: 60, required: true }),
    h(Field, { label: t("ledger.accounts.digits"), name: "digits", value: opened.digits.join(", "), pattern: "\\D*(\\d{4}(\\D+|$))*", autocomplete: "off" }),
    h(Field, { label: t("ledger.due.day_field"), name: "due_day", type: "number", min: 1, max: 31, value: opened.due_day ?? "" }),
    h(Switch, { label: t("ledger.accounts.make_default"), name: "default", checked: opened.is_default }),
  );
}

async function merge(account, others) {
  const form = (close) =>
    h(
      Form,
      { onSubmit: async (body) => close(await write(api.post(`/ledger/accounts/${account.id}/merge`, body))), onCancel: close, submit: t("ledger.accounts.merge") },
      h(Field, { label: t("ledger.accounts.into"), name: "into", options: others.map((each) => each.name), hint: t("ledger.accounts.into_hint") }),
    );
  const answer = await openSheet({ title: account.name }, form);
  if (answer?.item) navigate(`/ledger/accounts?id=${answer.item.id}`);
}
