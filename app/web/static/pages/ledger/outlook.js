// What is due in the coming month, and what subscriptions cost.

import { format, h, Item, List, loaded, Section, t, useLoad } from "../../kit.js";
import { Amount } from "../../rows/entry.js";

export function Outlook() {
  return loaded(useLoad("/ledger/recurring/outlook"), ({ due, subscriptions }) =>
    h(".ledger-files", due.length > 0 && h(Due, { due }), subscriptions.length > 0 && h(Subscriptions, { subscriptions })),
  );
}

function Due({ due }) {
  const row = (each, key) => {
    const detail = [format.day(each.date), each.kind === "card" && t("ledger.due.card")].filter(Boolean).join(" · ");
    return h(Item, { key, title: each.name, detail, end: h(Amount, each) });
  };
  const bills = due.filter((each) => each.kind === "expense");
  const hint = bills.length > 0 && t("ledger.due.total", { amount: added(bills, "amount") });
  return h(Section, { title: t("ledger.due.title"), hint }, h(List, due.map(row)));
}

function Subscriptions({ subscriptions }) {
  const timing = ({ next_date, last_paid }) => t(next_date ? "ledger.recurring.next" : "ledger.due.last_paid", { day: format.date(next_date ?? last_paid) });
  const row = (each, key) => h(Item, { key, title: each.name, detail: timing(each), end: h(Amount, each) });
  const hint = t("ledger.goals.monthly", { amount: added(subscriptions, "monthly") });
  return h(Section, { title: t("ledger.category.subscriptions"), hint }, h(List, subscriptions.map(row)));
}

/** One total for each currency. */
function added(rows, field) {
  const total = ([currency, some]) => format.money(some.reduce((sum, each) => sum + Number(each[field]), 0), currency);
  return [...Map.groupBy(rows, (each) => each.currency)].map(total).join(" + ");
}
