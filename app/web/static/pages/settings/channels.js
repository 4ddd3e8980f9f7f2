import { api, Button, confirm, CopyButton, Empty, format, h, Item, List, loaded, Notice, openSheet, Section, t, toast, useEffect, useLoad, useState } from "../../kit.js";
import { Toggle } from "./toggle.js";

const appName = (channel) => t(`channels.names.${channel}`);
const titleOf = ({ channel, name }) => `${appName(channel)} · ${name}`;

export default function Channels() {
  return loaded(useLoad("/channels"), ({ channels, bindings }) => {
    const add = channels.length > 0 && h(Button, { small: true, icon: "plus", onclick: () => bind(channels, bindings) }, t("channels.bind"));
    const kind = channels.length ? "none" : "not_set_up";
    const none = h(".panel", h(Empty, { icon: "chat", title: t(`channels.${kind}`), text: t(`channels.${kind}_text`, { apps: listed(channels) }) }));
    return [
      h(Section, { title: t("channels.yours"), actions: add }, bindings.length ? h(List, {}, bindings.map(row)) : none),
      bindings.length > 0 &&
        h(Section, { title: t("channels.reminders"), hint: t("channels.reminders_hint") }, h(".panel.stack", bindings.map(reminders))),
    ];
  });
}

function listed(channels) {
  return channels.map(appName).join(t("channels.comma"));
}

function row(binding) {
  const [title, { id, trouble }] = [titleOf(binding), binding];
  async function unbind() {
    const question = { title: t("channels.unbind_named", { name: title }), text: t("channels.unbind_text") };
    if (await confirm({ ...question, action: t("channels.unbind"), danger: true })) await api.delete(`/channels/bindings/${id}`);
  }
  return h(Item, {
    key: id,
    icon: trouble ? "warning" : "chat",
    title,
    detail: trouble ? t("channels.trouble", { trouble }) : t("channels.since", { day: format.date(binding.created_at) }),
    actions: h(Button, { kind: "quiet", icon: "trash", label: t("channels.unbind_named", { name: title }), onclick: unbind }),
  });
}

function reminders(binding) {
  const save = (wanted) => api.patch(`/channels/bindings/${binding.id}`, { all_reminders: wanted });
  return h(Toggle, { key: binding.id, label: titleOf(binding), checked: binding.all_reminders, save });
}

async function bind(channels, known) {
  const code = await api.post("/channels/codes", undefined, { retry: false });
  openSheet({ title: t("channels.bind") }, (close) => h(Code, { code, channels, known, close }));
}

/** It closes once the code has been used. */
function Code({ code, channels, known, close }) {
  const [isOver, setOver] = useState(false);
  const joined = useLoad("/channels").data?.bindings.find(({ id }) => known.every((each) => each.id !== id));
  useEffect(() => {
    if (!joined) return;
    toast(t("channels.bound", { name: titleOf(joined) }));
    close();
  }, [joined?.id]);
  useEffect(() => {
    const timer = setTimeout(setOver, code.seconds * 1000, true);
    return () => clearTimeout(timer);
  }, []);

  if (isOver) return h("p", t("channels.expired"));
  return [
    h("p", t("channels.send", { apps: listed(channels) })),
    h("code.settings-secret", code.message),
    h(Notice, { kind: "warning" }, t("channels.once", { minutes: code.seconds / 60 })),
    h(".actions", h(CopyButton, { kind: "primary", text: code.message }, t("common.copy"))),
  ];
}
