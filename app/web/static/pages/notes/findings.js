import { Badge, h, Notice, t } from "../../kit.js";

const KINDS = { high: "error", medium: "warning" };

export function Findings({ findings }) {
  if (!findings.length) return h(Notice, { kind: "good" }, t("notes.review.sound"));
  const item = ({ severity, line, quote, problem, suggestion }) =>
    h(
      "li",
      h(".row", h(Badge, { kind: KINDS[severity] }, t(`notes.review.${severity}`)), line && h("span.muted.small", t("notes.review.line", { line }))),
      quote && h("blockquote", quote),
      h("p", problem),
      suggestion && h("p.muted", suggestion),
    );
  return h("ol.note-findings", findings.map(item));
}
