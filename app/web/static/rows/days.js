import { format, h } from "../kit.js";

/** Items under a heading for each day. `draw(items)` draws one day's. */
export function Days({ items, dayOf, draw }) {
  const days = new Map();
  for (const item of items) days.set(dayOf(item), [...(days.get(dayOf(item)) ?? []), item]);
  const group = ([day, ofDay]) => h(".day", { key: day }, h("h2.day-name", format.day(day)), draw(ofDay));
  return h(".days", [...days].map(group));
}
