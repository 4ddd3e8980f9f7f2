import { Badge, format, h, Item, openSheet, Segmented, setQuery, t, user } from "../../kit.js";
import { joined, purposeOf, spent, tokens, took } from "./figures.js";
import { Log } from "./log.js";
import { statusBadge, Trace } from "./trace.js";

const failure = () => h(Badge, { kind: "error" }, t("admin.statuses.failed"));

/** For each log: a row's title, its further details, and a badge. */
const LOGS = {
  turns: (turn) => [
    turn.text === null ? h("span.muted", t(turn.user_id === user.value.id ? "admin.audit.erased" : "admin.audit.private")) : turn.text,
    turn.routes?.map((name) => t(`admin.toolsets.${name}`)).join(", "),
    turn.failed ? failure() : turn.model_calls > 0 && h(Badge, t("admin.audit.tokens", { tokens: tokens(turn.tokens) })),
  ],
  "tool-calls": (call) => [h("code", call.tool), null, call.status !== "done" && statusBadge(call.status)],
  "model-calls": (call) => [
    purposeOf(call.purpose),
    call.model,
    call.error ? failure() : h(Badge, t("admin.audit.tokens", { tokens: (call.estimated ? "≈ " : "") + tokens(spent(call)) })),
  ],
};

export default function Audit({ query }) {
  const log = Object.hasOwn(LOGS, query.log) ? query.log : "turns";
  const options = Object.keys(LOGS).map((value) => ({ value, label: t(`admin.audit.logs.${value}`) }));

  function row(logged) {
    const [title, more, badge] = LOGS[log](logged);
    return h(Item, {
      key: logged.id,
      title: h("span.admin-clamped", title),
      detail: joined(logged.user_id, format.dateTime(logged.made_at), more),
      end: h("span.admin-outcome", badge, h("span.muted", took(logged.latency_ms))),
      onclick: () => openSheet({ title: t("admin.trace.title"), wide: true }, () => h(Trace, { user: logged.user_id, id: logged.trace_id })),
    });
  }
  const choice = h(Segmented, { label: t("admin.audit.title"), options, value: log, onChange: (log) => setQuery({ log }) });
  return h(Log, { path: `/admin/${log}`, query, row, icon: "history", none: "admin.audit" }, choice);
}
