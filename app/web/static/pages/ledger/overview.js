// The totals and charts of the entries that are shown. A chart is of one currency at a time.

import { Bars } from "../../charts/bars.js";
import { Trend } from "../../charts/trend.js";
import { categoryName, MoreFields } from "../../forms/parts.js";
import { format, h, loaded, Segmented, setQuery, t, useLoad, useState, useWide } from "../../kit.js";
import { colourOf } from "../../rows/entry.js";
import { Figure } from "./figure.js";
import { around, firstDay, nameOf, shifted, spanOf, stepOf, unitOf } from "./periods.js";
import { Conversion } from "./rates.js";

const FIGURES = { expense: "spent", income: "income", refund: "refunded", transfer: "transferred" };
const MOST_MONTHS = 36;

export function Overview({ filters, period }) {
  const query = { ...filters, ...spanOf(period) };
  const summary = useLoad("/ledger/summary", { ...query, by: stepOf(period) });
  // Spending comes with its categories. Any other kind needs a second look.
  const others = useLoad(["income", "refund"].includes(filters.kind) ? "/ledger/summary" : null, query).data;
  return h("aside.panel.ledger-overview", { "aria-label": t("ledger.overview") }, loaded(summary, (data) => h(Totals, { data, others, filters, period })));
}

function Totals({ data, others, filters, period }) {
  const { totals, kind } = data;
  const [[chosen, setChosen], wide] = [useState(null), useWide()];
  const charted = totals.filter((each) => Object.keys(each.parts).length);
  const shown = charted.find((each) => each.currency === chosen) ?? charted[0];
  const figure = (name) => h(Figure, { label: t(`ledger.figure.${name}`), totals, amountOf: (each) => each[name] });
  const categories = kind === "expense" ? shown?.by_category : others?.totals.find((each) => each.currency === shown?.currency)?.parts;
  const currencies = charted.map((each) => each.currency);
  const charts = shown && [
    currencies.length > 1 && h(Segmented, { label: t("forms.currency"), options: currencies, value: shown.currency, onChange: setChosen }),
    unitOf(period) !== "day" && h(Trend, { label: t("ledger.trend"), points: alongTime(data, shown), onPick: (point) => setQuery({ period: point.key }) }),
    categories &&
      !filters.category &&
      h(Bars, { label: t("ledger.by_category"), points: byCategory(categories, shown.currency), onPick: (point) => setQuery({ category: point.key }) }),
  ];
  return [
    h(".pair", figure(FIGURES[kind]), (!Object.keys(filters).length || (kind === "expense" && totals.some((each) => Number(each.income)))) && figure("income")),
    !Object.keys(filters).length && totals.some((each) => Number(each.income)) && figure("saved"),
    data.converted && h(Conversion, data.converted),
    // Above the entries they are folded away, or they would push the first entry off the screen.
    charts?.some(Boolean) && h(MoreFields, { label: t("ledger.charts"), class: "ledger-charts", open: wide }, charts),
  ];
}

function byCategory(amounts, currency) {
  const point = ([key, amount]) => ({ key, label: categoryName(key), value: Number(amount), text: format.money(amount, currency), colour: colourOf(key) });
  return Object.entries(amounts).map(point).sort((a, b) => b.value - a.value);
}

/** With a column for each step, also where nothing was spent. Many months are drawn as years. */
function alongTime({ start, end, by }, { parts, currency }) {
  const days = Object.keys(parts).sort();
  const bounded = start > "1970-01-01" && Date.parse(end) - Date.parse(start) < MOST_MONTHS * 31 * 86_400_000;
  const [first, last] = bounded ? [start, format.addDays(end, -1)] : [days[0], days.at(-1)];
  const unit = by === "month" && shifted(around(first, by), MOST_MONTHS) <= around(last, by) ? "year" : by;
  const month = first.slice(0, 4) === last.slice(0, 4) ? { month: "short" } : { month: "numeric", year: "numeric" };
  const tick = { day: { day: "numeric" }, month, year: { year: "numeric" } }[unit];
  const points = [];
  for (let key = around(first, unit); key <= around(last, unit); key = shifted(key, 1, unit)) {
    const value = days.filter((day) => day.startsWith(key)).reduce((sum, day) => sum + Number(parts[day]), 0);
    points.push({ key, value, label: nameOf(key), text: format.money(value, currency), tick: format.formatted(firstDay(key), tick) });
  }
  return points;
}
