// A total's breakdown. The card's table has each point's name and amount in the user's words.

import { Bars } from "../charts/bars.js";
import { Trend } from "../charts/trend.js";
import { format, h } from "../kit.js";
import { colourOf } from "../rows/entry.js";

const MOST_COLUMNS = 120;
const addMonths = (day, count) => new Date(Date.UTC(day.slice(0, 4), day.slice(5, 7) - 1 + count)).toISOString().slice(0, 10);
const PERIODS = {
  day: { next: (day) => format.addDays(day, 1), name: format.date },
  week: { next: (day) => format.addDays(day, 7), name: format.date },
  month: { next: (day) => addMonths(day, 1), name: (day) => format.formatted(day, { month: "short" }) },
  year: { next: (day) => addMonths(day, 12), name: (day) => day.slice(0, 4) },
};

export default function Chart({ data, card }) {
  const { title, rows, footer } = card.table;
  const period = PERIODS[data.by];
  const points = data.points.map(({ key, amount }, n) => ({
    key,
    label: rows[n][period ? "when" : data.by],
    value: Number(amount),
    text: rows[n].amount,
    colour: data.by === "category" ? colourOf(key) : 1,
  }));
  const columns = period && points.length > 1 && evenlySpaced(points, period, data.currency);
  return [
    h("p.card-headline.lines", title),
    h(columns ? Trend : Bars, { label: title, points: columns || points }),
    footer && h("p.muted.small.lines", footer),
  ];
}

/** A column for every period, with those in which nothing was spent. Null if that would be too many. */
function evenlySpaced(points, { next, name }, currency) {
  const columns = [];
  for (let key = points[0].key; key <= points.at(-1).key; key = next(key)) {
    const nothing = { key, label: name(key), value: 0, text: format.money(0, currency) };
    if (columns.push({ ...(points.find((each) => each.key === key) ?? nothing), tick: name(key) }) > MOST_COLUMNS) return null;
  }
  return points.every(({ key }) => columns.some((each) => each.key === key)) ? columns : null;
}
