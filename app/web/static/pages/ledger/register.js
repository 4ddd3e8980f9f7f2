// One account: its entries with their signs, and the balance after each.

import { editEntry } from "../../forms/entry.js";
import { Empty, format, h, Item, List, loaded, More, t, usePaged } from "../../kit.js";
import { Days } from "../../rows/days.js";
import { CategoryIcon, headingOf } from "../../rows/entry.js";

/** @typedef {{entry: any, amount: string, currency: string, balance: string}} Line */

/** @param {{id: number}} account */
export function Register({ id }) {
  const lines = usePaged(`/ledger/accounts/${id}/register`);
  const days = (/** @type {Line[]} */ items) =>
    items.length
      ? h(Days, { items, dayOf: (/** @type {Line} */ line) => line.entry.date, draw: (/** @type {Line[]} */ ofDay) => h(List, ofDay.map(row)) })
      : h(".panel", h(Empty, { icon: "ledger", title: t("ledger.accounts.no_entries") }));
  return [loaded(lines, days), h(More, { of: lines })];
}

/** @param {Line} line */
function row({ entry, amount, currency, balance }) {
  const moved = h("span.amount", { class: !amount.startsWith("-") && "arrives" }, format.money(amount, currency, { signDisplay: "always" }));
  return h(Item, {
    key: `${entry.id} ${currency}`,
    icon: h(CategoryIcon, entry),
    title: entry.note || entry.merchant || headingOf(entry),
    detail: entry.account && entry.to_account ? `${entry.account} → ${entry.to_account}` : headingOf(entry),
    end: h("span.ledger-balances", moved, h("span.item-detail.amount", format.money(balance, currency))),
    onclick: () => void editEntry(entry.id),
  });
}
