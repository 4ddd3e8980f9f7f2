// Due reminders, briefings and finished tasks pop up over whichever page is open, one at a time, until answered.

import { api, Button, Field, Form, format, h, Icon, openSheet, t, toast, useEffect, usePaged, useRef, useState } from "../kit.js";
import { closeNotifications } from "./push.js";

const SETTLING = 400;
const ICONS = { briefing: "today", task: "check" };
/** In words that the server reads, whatever the user's language. */
const LATER = { hour: "1 hour", hours: "3 hours", tomorrow: "tomorrow" };

export default function Alerts() {
  const waiting = usePaged("/alerts").data ?? [];
  const [ids, before] = [waiting.map((each) => each.id), useRef([])];
  useEffect(() => {
    closeNotifications(before.current.filter((id) => !ids.includes(id)));
    before.current = ids;
  }, [ids.join()]);

  const [first, ...rest] = waiting;
  return h(".alerts", { "aria-live": "assertive" }, first && h(Alert, { key: first.id, alert: first, more: rest.length }));
}

function Alert({ alert, more }) {
  // A tap that was meant for the page, or for the alert before, must not answer this one.
  const [isNew, setNew] = useState(true);
  useEffect(() => void setTimeout(setNew, SETTLING, false), []);
  const kind = t(`live.alert.kinds.${alert.kind}`);
  const when = alert.event_at ? t("live.alert.starts", { when: format.dateTime(alert.event_at) }) : format.dateTime(alert.due);
  return h(
    "section.alert",
    { class: [more && "stacked", isNew && "new"], "aria-label": kind },
    h("span.alert-icon", h(Icon, { name: ICONS[alert.kind] ?? "bell" })),
    h("p.alert-about", [kind, when, more && t("live.alert.more", { count: more })].filter(Boolean).join(" · ")),
    h(Button, { kind: "quiet", small: true, icon: "close", label: t("common.dismiss"), onclick: () => api.delete(`/alerts/${alert.id}`) }),
    h("p.alert-text.lines", { class: !alert.reminder_id && "long", tabindex: alert.reminder_id ? null : 0 }, alert.text),
    alert.reminder_id &&
      h(
        ".alert-actions",
        h(Button, { kind: "primary", small: true, icon: "check", onclick: () => answer(alert, "done") }, t("common.done")),
        h(Button, { small: true, onclick: () => answer(alert, "snooze", {}) }, t("live.alert.snooze")),
        h(Button, { kind: "quiet", small: true, onclick: () => void askWhen(alert) }, t("live.alert.later")),
      ),
  );
}

async function answer(alert, how, body) {
  const { receipt, change_id } = await api.post(`/alerts/${alert.id}/${how}`, body);
  toast(receipt, { undo: change_id && (() => api.post("/undo", { change_id })) });
}

function askWhen(alert) {
  return openSheet({ title: t("live.alert.later_title") }, (close) => {
    const snooze = async ({ until }) => close(await answer(alert, "snooze", { until }));
    const choice = ([name, until]) => h(Button, { onclick: () => snooze({ until }) }, t(`live.alert.choices.${name}`));
    const words = { name: "until", label: t("live.alert.until"), placeholder: t("live.alert.until_example"), required: true, maxlength: 200 };
    return [
      h("p.muted.lines", alert.text),
      h(".row.wrap", Object.entries(LATER).map(choice)),
      h(Form, { onSubmit: snooze, onCancel: close, submit: t("live.alert.snooze_until") }, h(Field, words)),
    ];
  });
}
