import { editEntry } from "../../forms/entry.js";
import { Empty, format, h, List, loaded, Section, t, toastError, useLoad } from "../../kit.js";
import { Standing } from "../../rows/budget.js";
import { EntryItem } from "../../rows/entry.js";
import { Figure } from "../ledger/figure.js";
import { spanOf } from "../ledger/periods.js";

const MOST_BUDGETS = 3;

/** The month's spending, with the overall budget and those that are nearest to their limit. */
export function Spending({ today }) {
  const summary = useLoad("/ledger/summary", { ...spanOf(today.slice(0, 7)), by: "day" });
  const budgets = useLoad("/ledger/budgets", { day: today }).data?.items;
  const urgent = budgets?.toSorted((a, b) => !b.category - !a.category || b.percent - a.percent).slice(0, MOST_BUDGETS);
  const link = h("a.today-link", { href: "/ledger/budgets" }, t(budgets?.length === 0 ? "ledger.budgets.add" : "ledger.tabs.budgets"));
  return h(
    Section,
    { title: t("today.spending"), actions: link },
    loaded(summary, ({ totals }) =>
      h(
        ".panel.today-spending",
        h(
          ".pair",
          h(Figure, { label: t("common.today"), totals, amountOf: (each) => each.parts[today] ?? 0 }),
          h(Figure, { label: format.formatted(today, { month: "long" }), totals, amountOf: (each) => each.spent }),
        ),
        urgent?.map((budget) => h(Standing, { key: budget.id, budget })),
      ),
    ),
  );
}

export function Latest({ add }) {
  const row = (entry) => h(EntryItem, { key: entry.id, entry, dated: true, onclick: () => editEntry(entry.id).catch(toastError) });
  return h(
    Section,
    { title: t("today.latest"), actions: add },
    loaded(useLoad("/ledger/entries", { limit: 6 }), ({ items }) =>
      items.length
        ? h(List, items.map(row))
        : h(".panel", h(Empty, { icon: "ledger", title: t("ledger.empty"), text: t("ledger.teach"), examples: t("ledger.examples") })),
    ),
  );
}
