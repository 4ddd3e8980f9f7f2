// A period is "2027", "2027-06", "2027-06-09", "2027-06-01..2027-06-15" (both included) or "all".

import { format, t } from "../../kit.js";

const DAY = String.raw`(19|20|21)\d\d-\d\d-\d\d`;
const SHAPES = { all: /^all$/, year: /^(19|20|21)\d\d$/, month: /^(19|20|21)\d\d-\d\d$/, day: RegExp(`^${DAY}$`), range: RegExp(`^${DAY}\\.\\.${DAY}$`) };
const LENGTHS = { year: 4, month: 7, day: 10 };

/** Undefined for what is no period. */
export function unitOf(period = "") {
  const isReal = period === "all" || period.split("..").every((each) => !Number.isNaN(Date.parse(each)));
  return isReal ? Object.keys(SHAPES).find((unit) => SHAPES[unit].test(period)) : undefined;
}

export function around(day, unit) {
  return unit === "all" ? unit : day.slice(0, LENGTHS[unit]);
}

export function firstDay(period) {
  return `${period}-01-01`.slice(0, 10);
}

export function shifted(period, count, unit = unitOf(period)) {
  const [year, month, day] = firstDay(period).split("-").map(Number);
  const by = (name) => (name === unit ? count : 0);
  return around(new Date(Date.UTC(year + by("year"), month - 1 + by("month"), day + by("day"))).toISOString(), unit);
}

/** As the API takes it. */
export function spanOf(period) {
  if (period === "all") return {};
  const [first, last = first] = period.split("..");
  return { start: firstDay(first), end: firstDay(shifted(last, 1)) };
}

export function nameOf(period) {
  const unit = unitOf(period);
  if (unit === "all") return t("ledger.all_time");
  if (unit === "year") return format.formatted(firstDay(period), { year: "numeric" });
  return unit === "month" ? format.month(firstDay(period)) : period.split("..").map((day) => format.date(day)).join(" – ");
}

/** The unit of a chart's columns. */
export function stepOf(period) {
  const { start, end } = spanOf(period);
  return start && Date.parse(end) - Date.parse(start) <= 62 * 86_400_000 ? "day" : "month";
}
