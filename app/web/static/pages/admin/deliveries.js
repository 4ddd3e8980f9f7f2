import { Badge, format, h, hasWords, Item, t } from "../../kit.js";
import { joined } from "./figures.js";
import { Log } from "./log.js";

const KINDS = { sent: "good", failed: "error", retrying: "warning" };

export default function Deliveries({ query }) {
  return h(Log, { path: "/admin/deliveries", query, row, icon: "send", none: "admin.deliveries" });
}

function row({ id, user_id, service, name, kind, status, attempts, error, created_at, at }) {
  const state = status === "waiting" && error ? "retrying" : status;
  const reason = error && (hasWords(`admin.deliveries.reasons.${error}`) ? t(`admin.deliveries.reasons.${error}`) : error);
  const trouble = joined(
    reason,
    attempts > 1 && t("admin.deliveries.attempts", { count: attempts }),
    state === "retrying" && t("admin.deliveries.next", { when: format.time(at) }),
  );
  const about = joined(user_id, kind ? t(`live.alert.kinds.${kind}`) : t("admin.deliveries.test"), format.dateTime(created_at));
  return h(Item, {
    key: id,
    title: service ? joined(name, service) : h("span.muted", t("admin.deliveries.removed")),
    detail: h("span.lines", trouble ? `${about}\n${trouble}` : about),
    end: h(Badge, { kind: KINDS[state] }, t(`admin.deliveries.states.${state}`)),
  });
}
