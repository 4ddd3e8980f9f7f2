import { format, h, Stat, user } from "../../kit.js";

/** One figure of a summary. Other currencies stand beside the first, and are never added to it. */
export function Figure({ label, totals, amountOf }) {
  const amounts = totals.filter((each) => Number(amountOf(each))).map((each) => format.money(amountOf(each), each.currency));
  const [value = format.money(0, totals[0]?.currency ?? user.value.currency), ...others] = amounts;
  return h(Stat, { label, value, detail: others.map((text) => `+ ${text}`).join(" ") });
}
