// The calendars that were imported or subscribed to.

import { useRow, write } from "../../forms/writing.js";
import { api, Button, Field, Form, format, h, Item, List, loaded, openSheet, Section, t, useLoad } from "../../kit.js";

export function Sources() {
  const add = h(Button, { kind: "quiet", small: true, icon: "plus", onclick: () => void subscribe() }, t("calendar.sources.subscribe"));
  return h(
    Section,
    { title: t("calendar.sources.title"), actions: add },
    loaded(useLoad("/calendars"), ({ items }) => (items.length ? h(List, items.map(row)) : h("p.panel.muted", t("calendar.sources.empty")))),
  );
}

function row({ id, name, host, item_count, checked_at, problem }) {
  const facts = [host ?? t("calendar.sources.file"), t("calendar.sources.items", { count: item_count }), checked_at && t("calendar.sources.checked", { when: format.dateTime(checked_at) })];
  const button = (icon, label, request) => h(Button, { kind: "quiet", icon, label: `${label}: ${name}`, onclick: () => write(request()) });
  return h(Item, {
    key: id,
    icon: problem ? "warning" : host ? "link" : "file",
    title: name,
    detail: [facts.filter(Boolean).join(" · "), problem && [h("br"), problem]],
    actions: [host && button("refresh", t("calendar.sources.refresh"), () => api.post(`/calendars/${id}/refresh`)), button("trash", t("common.remove"), () => api.delete(`/calendars/${id}`))],
  });
}

function subscribe() {
  return openSheet({ title: t("calendar.sources.subscribe") }, (close) => h(SubscriptionForm, { close }));
}

function SubscriptionForm({ close }) {
  const { add } = useRow("/calendars", undefined, close);
  return h(
    Form,
    { onSubmit: add, onCancel: close, submit: t("calendar.sources.subscribe") },
    h(Field, { label: t("calendar.sources.address"), name: "url", hint: t("calendar.sources.hint"), inputmode: "url", maxlength: 2000, required: true, autofocus: true, autocomplete: "off" }),
    h(Field, { label: t("calendar.sources.name"), name: "name", maxlength: 100, autocomplete: "off" }),
  );
}
