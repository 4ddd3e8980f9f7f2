import { api, Badge, Button, format, h, Item, List, loaded, More, openSheet, Section, t, usePaged } from "../../kit.js";
import { PhoneLink } from "./phone-link.js";

export default function Devices() {
  const sessions = usePaged("/account/sessions");
  const showCode = () => void openSheet({ title: t("settings.devices.phone") }, (close) => h(PhoneLink, { close })).then(sessions.reload);
  const endOthers = h(Button, { small: true, onclick: () => api.delete("/account/sessions") }, t("settings.devices.end_others"));
  return [
    h(
      Section,
      { title: t("settings.devices.phone") },
      h(".panel.stack", h("p.muted", t("settings.devices.phone_hint")), h(".row", h(Button, { kind: "primary", icon: "qr", onclick: showCode }, t("settings.devices.show_code")))),
    ),
    h(
      Section,
      { title: t("settings.devices.signed_in"), actions: sessions.data?.length > 1 && endOthers },
      loaded(sessions, (all) => [h(List, {}, all.map(row)), h(More, { of: sessions })]),
    ),
  ];
}

function row({ id, name, is_current: isCurrent, created_at: began, used_at: used }) {
  const title = name || t("settings.devices.unnamed");
  const end = { kind: "quiet", icon: "sign-out", label: t("settings.devices.end", { name: title }) };
  return h(Item, {
    key: id,
    icon: /iPhone|iPad|Android/.test(name) ? "phone" : "desktop",
    title,
    detail: t("settings.devices.detail", { began: format.date(began), used: format.ago(used ?? began) }),
    end: isCurrent && h(Badge, { kind: "good" }, t("settings.devices.this_one")),
    actions: !isCurrent && h(Button, { ...end, onclick: () => api.delete(`/account/sessions/${id}`) }),
  });
}
