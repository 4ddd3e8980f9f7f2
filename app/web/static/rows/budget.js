import { categoryName } from "../forms/parts.js";
import { format, h, Meter, t } from "../kit.js";

export function budgetName({ category }) {
  return category ? categoryName(category) : t("ledger.budgets.overall");
}

/** How much of a budget is used, as the content of a row. */
export function Standing({ budget }) {
  const { currency, spent, left, carried, month } = budget;
  const amount = Number(budget.amount) + Number(carried);
  const over = left.startsWith("-");
  const rest = t(over ? "ledger.budgets.over" : "ledger.budgets.left", { amount: format.money(left.replace("-", ""), currency) });
  const used = t("ledger.budgets.used", { spent: format.money(spent.amount, currency), amount: format.money(amount, currency) });
  const missing = spent.missing.length > 0 && t("ledger.left_out", { currencies: spent.missing.join(", ") });
  const notes = [month && t("ledger.budgets.one_month"), Number(carried) > 0 && t("ledger.budgets.carried", { amount: format.money(carried, currency) })];
  return h(
    ".standing",
    h(".row", h("span.grow.truncate", budgetName(budget)), h("span.amount.small", { class: over && "over" }, rest)),
    h(Meter, { label: budgetName(budget), share: spent.amount / amount }),
    h("span.item-detail", [used, ...notes, missing].filter(Boolean).join(" · ")),
  );
}
