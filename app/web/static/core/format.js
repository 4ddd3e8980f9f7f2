// Money, numbers and times as the user reads them. Times are in the profile's zone, whatever the device's is.
// A moment is a Date or an ISO time with an offset. A day is "2027-03-10", and belongs to no zone.

import { now, user } from "./session.js";
import { language, locale, t } from "./words.js";

export { now };

const DAY = 86_400_000;
const formats = new Map();

// Making a formatter costs far more than using one.
function formatter(kind, options, tag = locale()) {
  const key = JSON.stringify([kind, tag, options]);
  if (!formats.has(key)) formats.set(key, new Intl[kind](tag, options));
  return formats.get(key);
}

const isDay = (value) => typeof value === "string" && value.length <= 10;

/** Pass the amount as the API's string, which is formatted without rounding through a float. */
export function money(amount, currency = user.value.currency, options = {}) {
  // "$" alone is the user's own dollar; any other currency keeps its distinguishing letters.
  const currencyDisplay = currency === user.value?.currency ? "narrowSymbol" : "symbol";
  return number(amount, { style: "currency", currency, currencyDisplay, ...options });
}

export function number(value, options = {}) {
  return formatter("NumberFormat", options).format(value);
}

export function percent(share) {
  return number(share, { style: "percent" });
}

export function fileSize(bytes) {
  const power = Math.min(3, Math.floor(Math.log(Math.max(bytes, 1)) / Math.log(1024)));
  return `${number(bytes / 1024 ** power, { maximumFractionDigits: power > 1 ? 1 : 0 })} ${["B", "KB", "MB", "GB"][power]}`;
}

/** A day or a moment, with any options of Intl.DateTimeFormat. */
export function formatted(value, options, tag) {
  const timeZone = isDay(value) ? "UTC" : user.value?.timezone;
  return formatter("DateTimeFormat", { ...options, timeZone }, tag).format(new Date(value));
}

export function deviceZone() {
  return Intl.DateTimeFormat().resolvedOptions().timeZone;
}

/** The day on which a moment falls for the user. */
export function dayOf(value) {
  return isDay(value) ? value : formatted(value, { dateStyle: "short" }, "sv");
}

export function today() {
  return dayOf(now());
}

export function addDays(day, count) {
  return new Date(Date.parse(day) + count * DAY).toISOString().slice(0, 10);
}

/** "Mar 10", with the year unless it is this one. */
export function date(value, { weekday = false } = {}) {
  const year = dayOf(value).slice(0, 4) === today().slice(0, 4) ? undefined : "numeric";
  const text = formatted(value, { year, month: "short", day: "numeric", weekday: weekday ? "short" : undefined });
  return text.replace("日周", "日 周");
}

/** "Today", "Tomorrow", "Yesterday", or the date with its weekday. */
export function day(value) {
  const name = { [-1]: "yesterday", 0: "today", 1: "tomorrow" }[(Date.parse(dayOf(value)) - Date.parse(today())) / DAY];
  return name ? t(`common.${name}`) : date(value, { weekday: true });
}

export function month(value) {
  return formatted(value, { year: "numeric", month: "long" });
}

/** By the 24-hour clock, as the server's receipts and reminders are. */
export function time(value) {
  return formatted(value, { hour: "2-digit", minute: "2-digit", hourCycle: "h23" });
}

export function dateTime(value) {
  return isDay(value) ? day(value) : `${day(value)}${language.value === "zh" ? " " : ", "}${time(value)}`;
}

/** "5 minutes ago" or "in 2 hours"; beyond a week, the date. */
export function ago(value) {
  const minutes = (new Date(value) - now()) / 60_000;
  const words = (count, unit) => formatter("RelativeTimeFormat", { numeric: "auto" }).format(Math.round(count), unit);
  if (Math.abs(minutes) < 1) return t("common.just_now");
  if (Math.abs(minutes) < 59.5) return words(minutes, "minute");
  if (Math.abs(minutes) < 23.5 * 60) return words(minutes / 60, "hour");
  const days = (Date.parse(dayOf(value)) - Date.parse(today())) / DAY;
  return Math.abs(days) < 7 ? words(days, "day") : date(value);
}
