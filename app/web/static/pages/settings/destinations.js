import { api, Button, confirm, Empty, Field, Form, h, Item, List, loaded, openSheet, Section, t, toast, useEffect, useLoad, usePaged } from "../../kit.js";
import { QuietHours } from "./quiet-hours.js";

const LOOK_EVERY = 1500;

export default function Destinations() {
  const [destinations, hours] = [usePaged("/destinations"), useLoad("/quiet-hours")];
  const isSending = destinations.data?.some(({ last }) => last?.status === "waiting" && !last.error);
  useEffect(() => {
    const timer = isSending && setInterval(destinations.reload, LOOK_EVERY);
    return () => clearInterval(timer);
  }, [isSending]);

  const ask = () => void openSheet({ title: t("settings.destinations.add") }, (close) => h(DestinationForm, { close }));
  const none = h(".panel", h(Empty, { icon: "send", title: t("settings.destinations.none"), text: t("settings.destinations.none_text") }));
  return [
    h(
      Section,
      { title: t("settings.destinations.list"), actions: h(Button, { small: true, icon: "plus", onclick: ask }, t("common.add")) },
      loaded(destinations, (all) => (all.length ? h(List, {}, all.map(row)) : none)),
    ),
    h(Section, { title: t("settings.quiet.title") }, loaded(hours, (saved) => h(QuietHours, { saved }))),
  ];
}

function row({ id, name, service, last }) {
  const title = name || service;
  async function remove() {
    const question = { title: t("settings.destinations.remove", { name: title }), text: t("settings.destinations.remove_text") };
    if (await confirm({ ...question, action: t("common.remove"), danger: true })) await api.delete(`/destinations/${id}`);
  }
  async function test() {
    await api.post(`/destinations/${id}/test`);
    toast(t("settings.destinations.testing", { name: title }));
  }
  return h(Item, {
    key: id,
    icon: last?.error ? "warning" : "send",
    title,
    detail: [name && service, last?.text].filter(Boolean).join(" · "),
    actions: [
      h(Button, { kind: "quiet", small: true, onclick: test }, t("settings.destinations.test")),
      h(Button, { kind: "quiet", icon: "trash", label: t("settings.destinations.remove", { name: title }), onclick: remove }),
    ],
  });
}

function DestinationForm({ close }) {
  const address = { name: "url", placeholder: "ntfy://my-topic", required: true, autofocus: true, autocomplete: "off", autocapitalize: "none", spellcheck: false };
  return h(
    Form,
    { onSubmit: async (values) => close(await api.post("/destinations", values)), onCancel: close, submit: t("common.add") },
    h(Field, { label: t("settings.destinations.url"), hint: t("settings.destinations.url_hint"), ...address }),
    h(Field, { label: t("settings.destinations.name"), name: "name", maxlength: 60 }),
  );
}
