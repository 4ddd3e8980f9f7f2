// What a script printed, and on request the script.

import { h, t } from "../kit.js";

export default function ScriptCard({ data: { code, output } }) {
  return h(".stack", output && h(Verbatim, { label: t("outside.output"), text: output }), h(Code, { label: t("outside.script"), code }));
}

export function Code({ label, code }) {
  return h("details.verbatim-source", h("summary.muted.small", label), h(Verbatim, { label, text: code }));
}

function Verbatim({ label, text }) {
  return h("pre.verbatim", { role: "group", "aria-label": label, tabindex: 0 }, text);
}
