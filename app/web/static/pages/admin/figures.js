// Tokens, lengths of time and purposes, as the console shows them.

import { format, hasWords, t } from "../../kit.js";

export function tokens(count) {
  return format.number(count, count < 10_000 ? {} : { notation: "compact", maximumFractionDigits: 1 });
}

export function took(milliseconds) {
  if (milliseconds == null) return "–";
  if (milliseconds < 999.5) return t("admin.milliseconds", { value: Math.max(1, Math.round(milliseconds)) });
  return t("admin.seconds", { value: format.number(milliseconds / 1000, { maximumFractionDigits: 1 }) });
}

export const spent = (row) => row.input_tokens + row.output_tokens;

export const joined = (...parts) => parts.filter(Boolean).join(" · ");

/** A plug-in may name a purpose of its own. */
export const purposeOf = (name) => (hasWords(`admin.purposes.${name}`) ? t(`admin.purposes.${name}`) : name);
