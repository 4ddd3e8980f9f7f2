// From a form's date, time and repetition to words that the server reads, and back.

import { format, t, user } from "../kit.js";

// The server reads either language, whichever the user speaks.
const RULES = {
  daily: "every day",
  weekdays: "every weekday",
  workdays: "每个工作日",
  weekly: "every week",
  fortnightly: "every 2 weeks",
  monthly: "every month",
  yearly: "every year",
};

/** Only China has an official calendar of working days. */
export function repetitions() {
  return Object.keys(RULES).filter((name) => name !== "workdays" || user.value.timezone === "Asia/Shanghai");
}

export function repeatOptions(values) {
  return values.map((value) => ({ value, label: t(`forms.repeat.${value}`) }));
}

/** With "am" or "pm", since a bare "10:00" means whichever ten is nearer. */
export function clockWords(time) {
  const hour = Number(time.slice(0, 2));
  return `${hour % 12 || 12}:${time.slice(3, 5)} ${hour < 12 ? "am" : "pm"}`;
}

export function whenWords({ repeat, date, time, words }) {
  if (repeat === "words") return words;
  if (repeat in RULES) return [RULES[repeat], time && `at ${clockWords(time)}`, `starting ${date}`].filter(Boolean).join(" ");
  return time ? `${date}T${time}` : date;
}

/** The API gives a moment in the user's zone, so its digits are the ones to show. */
export function partsOf(start) {
  return { date: start?.slice(0, 10) ?? "", time: start?.slice(11, 16) ?? "" };
}

export function nextHour() {
  const moment = new Date(format.now().getTime() + 3_600_000);
  return { date: format.dayOf(moment), time: `${format.formatted(moment, { timeStyle: "short" }, "sv").slice(0, 2)}:00` };
}
