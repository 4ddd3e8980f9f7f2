// Cash flow and net worth, month by month.

import { Trend } from "../../charts/trend.js";
import { Empty, format, h, loaded, navigate, Section, Segmented, t, useLoad, useState } from "../../kit.js";
import { Figure } from "./figure.js";
import { firstDay, nameOf, shifted, spanOf } from "./periods.js";

const SPANS = [6, 12, 36];

export function Trends() {
  const [count, setCount] = useState(12);
  const last = format.today().slice(0, 7);
  const months = Array.from({ length: count }, (_, index) => shifted(last, index + 1 - count));
  const options = SPANS.map((value) => ({ value, label: t("ledger.trends.months", { count: value }) }));
  return [h(".row", h(Segmented, { label: t("ledger.period"), options, value: count, onChange: setCount })), h(".columns", h(CashFlow, { months }), h(NetWorth, { months }))];
}

function pointOf(month, amount, currency) {
  const tick = format.formatted(firstDay(month), { month: "short", year: month.endsWith("-01") ? "numeric" : undefined });
  return { key: month, label: nameOf(month), value: Number(amount), text: format.money(amount, currency), tick };
}

/** A chart for each currency, since unlike ones share no scale. */
function CashFlow({ months }) {
  const query = { start: firstDay(months[0]), end: spanOf(months.at(-1)).end, by: "month", figure: "saved" };
  const chart = ({ currency, parts }) => {
    const points = months.map((month) => pointOf(month, parts[firstDay(month)] ?? 0, currency));
    const onPick = (point) => navigate(`/ledger?period=${point.key}`);
    return Object.keys(parts).length > 0 && h(Trend, { key: currency, label: `${t("ledger.trends.cash_flow")} ${currency}`, points, onPick, latest: true });
  };
  const draw = ({ totals }) => {
    const figure = (name) => h(Figure, { label: t(`ledger.figure.${name}`), totals, amountOf: (each) => each[name] });
    return totals.length ? [h(".pair", figure("income"), figure("spent")), totals.map(chart)] : h(Empty, { icon: "chart", title: t("ledger.empty_period") });
  };
  return h(Section, { title: t("ledger.trends.cash_flow"), hint: t("ledger.trends.cash_flow_hint") }, h(".panel.stack", loaded(useLoad("/ledger/summary", query), draw)));
}

function NetWorth({ months }) {
  function draw({ items }) {
    if (!items.length) return h(Empty, { icon: "chart", title: t("ledger.accounts.empty"), text: t("ledger.accounts.teach"), examples: t("ledger.accounts.examples") });
    const points = items.map(({ month, worth }) => pointOf(month.slice(0, 7), worth.amount, worth.currency));
    const missing = [...new Set(items.flatMap(({ worth }) => worth.missing))];
    return [
      h(Figure, { label: t("common.today"), totals: [items.at(-1).worth], amountOf: (each) => each.amount }),
      h(Trend, { label: t("ledger.trends.net_worth"), points, latest: true }),
      missing.length > 0 && h("p.muted.small", t("ledger.left_out", { currencies: missing.join(", ") })),
    ];
  }
  const history = useLoad("/ledger/worth", { months: months.length });
  return h(Section, { title: t("ledger.trends.net_worth"), hint: t("ledger.trends.net_worth_hint") }, h(".panel.stack", loaded(history, draw)));
}
