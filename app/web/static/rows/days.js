import { format, h } from "../kit.js";

/** Items under a heading for each day. `draw(items)` draws one day's. */
export function Days({ items, dayOf, draw }) {
  const group = ([day, ofDay]) => h(".day", { key: day }, h("h2.day-name", format.day(day)), draw(ofDay));
  return h(".days", [...Map.groupBy(items, dayOf)].map(group));
}
