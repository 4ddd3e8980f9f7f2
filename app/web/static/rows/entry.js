// An entry as a line of a list.

import { categoryName } from "../forms/parts.js";
import { format, h, Icon, Item, t } from "../kit.js";

const LOOKS = new Map(
  Object.entries({
    food: [2, "M4 12.5h16q0 5-4.5 6.5v1h-7v-1Q4 17.5 4 12.5zM9.5 9q-1.5-1.5 0-3M14.5 9q-1.5-1.5 0-3"],
    groceries: [6, "M3.5 10h17l-2 9.5h-13zM8 10l3-5.5M16 10l-3-5.5M10 13.5v2.5M14 13.5v2.5"],
    transport: [3, "M5.5 17.5V7q0-2.5 2.5-2.5h8q2.5 0 2.5 2.5v10.5zM5.5 11.5h13M8 17.5V20M16 17.5V20M8.5 14.5h.5M15 14.5h.5"],
    shopping: [7, "M6 8.5h12l1 11.5H5zM9 11V7a3 3 0 0 1 6 0v4"],
    housing: [1, "M4 11.5l8-7 8 7M6 10v10h12V10M10 20v-5h4v5"],
    utilities: [5, "M13 3.5L6 13.5h5.5l-.5 7 7-10h-5.5z"],
    health: [4, "M12 19.5Q4 14.5 4 9.5a4.2 4.2 0 0 1 8-1.8 4.2 4.2 0 0 1 8 1.8q0 5-8 10z"],
    entertainment: [5, "M9 17.5V6.5l10-2v11M9 17.5a2.2 2.2 0 1 1-.1-.6M19 15.5a2.2 2.2 0 1 1-.1-.6"],
    education: [3, "M3 9.5L12 5l9 4.5-9 4.5zM7 12v4.5q5 3.5 10 0V12"],
    travel: [1, "M4.5 8.5h15V19h-15zM9 8.5V5.5h6v3M8.5 8.5V19M15.5 8.5V19"],
    gifts: [4, "M4.5 9h15v3.5h-15zM6 12.5V20h12v-7.5M12 9v11M12 9Q6 9 8 5.5 11 4 12 9q1-5 4-3.5Q18 9 12 9"],
    care: [7, "M9.5 7a2.5 2.5 0 1 1-.1-.6M9.5 17a2.5 2.5 0 1 1-.1-.6M9 8.5l11 9M9 15.5l11-9"],
    children: [2, "M20 12a8 8 0 1 1-.1-1M9 11h.1M15 11h.1M9 15q3 2.5 6 0M12 4q2 2 0 3.5"],
    pets: [6, "M12 12q5 4 4.5 6.5T12 19q-4 2-4.5-.5T12 12zM5 10v2M9.5 5.5V8M14.5 5.5V8M19 10v2"],
    subscriptions: [3, "M4.5 9h15v10.5h-15zM7 5.5h10M10.5 12v4.5l4-2.2z"],
    freelance: [5, "M5.5 6h13v9.5h-13zM3 18.5h18"],
    investments: [6, "M4 17l5.5-5.5 3.5 3.5 7-7.5M15.5 7.5H20V12"],
    benefits: [4, "M4 12a8 8 0 0 1 16 0zM12 12v6a2 2 0 0 1-4 0"],
    salary: [1, "M3.5 7h17v10h-17zM14.2 12a2.2 2.2 0 1 1-.1-.6M7 12h.1M17 12h.1"],
  }),
);

export function colourOf(category) {
  return LOOKS.get(category)?.[0] ?? 8;
}

export function CategoryIcon({ category, kind, loan }) {
  const name = loan ? "users" : kind === "transfer" ? "repeat" : "tag";
  const path = kind === "transfer" ? undefined : LOOKS.get(category)?.[1];
  return h("span.category-icon", { style: { "--tint": `var(--chart-${colourOf(category)})` } }, h(Icon, { name, path }));
}

export function Amount({ kind, amount, currency }) {
  const arrives = kind === "income" || kind === "refund";
  const text = format.money(amount, currency, arrives ? { signDisplay: "always" } : {});
  return h("span.amount", { class: arrives ? "arrives" : kind === "transfer" && "muted" }, text);
}

export function headingOf({ kind, category, loan, person, splits }) {
  if (splits) return [headingOf({ kind, category }), ...splits.map((part) => categoryName(part.category))].join(" + ");
  if (loan) return t(`ledger.loan.${loan}`, { person });
  if (kind === "expense") return categoryName(category);
  return [t(`ledger.kind.${kind}`), category !== "other" && categoryName(category)].filter(Boolean).join(" · ");
}

export function EntryItem({ entry, dated, ...rest }) {
  const { note, merchant, account, to_account, tags } = entry;
  const words = note || merchant;
  const facts = [
    dated && format.day(entry.date),
    words && headingOf(entry),
    !words.toLowerCase().includes(merchant.toLowerCase()) && merchant,
    to_account ? `${account} → ${to_account}` : account,
    entry.billed_amount && `= ${format.money(entry.billed_amount, entry.billed_currency)}`,
    tags.map((tag) => `#${tag}`).join(" "),
  ];
  const detail = facts.filter(Boolean).join(" · ");
  return h(Item, { icon: h(CategoryIcon, entry), title: words || headingOf(entry), detail, end: h(Amount, entry), ...rest });
}
