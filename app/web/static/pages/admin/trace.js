// All that one request did.

import { Badge, format, h, Icon, loaded, Notice, Section, t, useLoad, user as reader } from "../../kit.js";
import { joined, purposeOf, spent, tokens, took } from "./figures.js";
import { Prompt } from "./prompt.js";

const KINDS = { done: "good", failed: "error", proposed: "warning", question: "warning" };

export const statusBadge = (status) => h(Badge, { kind: KINDS[status] }, t(`admin.statuses.${status}`));

export function Trace({ user, id }) {
  return loaded(useLoad("/admin/trace", { user, id }), ({ turn, model_calls, tool_calls }) => {
    const first = turn ?? model_calls[0] ?? tool_calls[0];
    const noCall = turn && !model_calls.length && h("p.muted.small", t("admin.trace.no_model"));
    return [
      h("p.muted.small.lines", joined(user, format.dateTime(first.made_at), turn && took(turn.latency_ms), id)),
      turn && h(Exchange, turn),
      (noCall || model_calls.length > 0) &&
        h(Section, { title: t("admin.audit.logs.model-calls") }, noCall, model_calls.map((call) => h(ModelCall, { key: call.id, call }))),
      tool_calls.length > 0 && h(Section, { title: t("admin.audit.logs.tool-calls") }, tool_calls.map(toolCall)),
    ];
  });
}

const whyHidden = (user_id) => (user_id === reader.value.id ? "erased" : "private");

function Exchange({ user_id, text, reply }) {
  if (text === null) return h(Notice, t(`admin.trace.${whyHidden(user_id)}`));
  return h(".admin-exchange", h("p.admin-said.lines", text), h("p.lines", { class: reply === null && "muted" }, reply ?? t("admin.trace.unanswered")));
}

function ModelCall({ call }) {
  const counts = t("admin.usage.in_out", { input: tokens(call.input_tokens), output: tokens(call.output_tokens) });
  const unseen = call.erased ? whyHidden(call.user_id) : call.latency_ms === null ? "unanswered" : "unsent";
  return h(
    "details.admin-call",
    h(
      "summary",
      h(Icon, { name: "right" }),
      h("span.grow", h("strong", purposeOf(call.purpose)), h("span.item-detail", joined(call.model, spent(call) && counts, call.estimated && t("admin.trace.estimated")))),
      call.error && statusBadge("failed"),
      h("span.muted.small.amount", took(call.latency_ms)),
    ),
    h(
      ".stack",
      call.error && h(Notice, { kind: "warning" }, call.error),
      call.request ? h(Prompt, call) : h("p.muted.small", t(`admin.trace.${unseen}`)),
    ),
  );
}

function toolCall({ id, tool, version, status, latency_ms, size, error, arguments: given }) {
  return h(
    ".admin-call.admin-tool-call",
    { key: id },
    h(".row", h("code.grow", tool), statusBadge(status), h("span.muted.small.amount", took(latency_ms))),
    given && h("pre.admin-text", given),
    error && h("p.small.lines", error),
    version && h("p.item-detail", joined(`v${version}`, t("admin.trace.size", { count: size }))),
  );
}
