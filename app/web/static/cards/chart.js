// A total's breakdown. The table beside the numbers has each one's name and amount in the user's words.

import { Bars } from "../charts/bars.js";
import { Trend } from "../charts/trend.js";
import { h } from "../kit.js";

const OVER_TIME = ["day", "week", "month", "year"];

export default function Chart({ data, card }) {
  const { title, rows, footer } = card.table;
  const points = data.points.map(({ key, amount }, n) => {
    const { amount: text, [OVER_TIME.includes(data.by) ? "when" : data.by]: label } = rows[n];
    return { key, label, value: Number(amount), text };
  });
  return [
    h("p.card-headline.lines", title),
    h(OVER_TIME.includes(data.by) && points.length > 1 ? Trend : Bars, { label: title, points }),
    footer && h("p.muted.small.lines", footer),
  ];
}
