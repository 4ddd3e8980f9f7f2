import { api, Badge, Button, Field, Form, format, h, Icon, Item, List, loaded, Meter, More, openSheet, Section, t, toast, useLoad, usePaged, user } from "../../kit.js";
import { joined, tokens } from "./figures.js";
import { Invitations, invite } from "./invitations.js";
import { editUser } from "./user.js";

export default function Users() {
  const [users, quota] = [usePaged("/admin/users"), useLoad("/admin/quota")];
  const inviting = h(Button, { kind: "primary", small: true, icon: "plus", onclick: () => void invite() }, t("admin.users.invite"));
  return [
    h(Section, { title: t("admin.users.list"), hint: t("admin.users.list_hint"), actions: inviting }, loaded(users, (all) => h(List, {}, all.map(row))), h(More, { of: users })),
    h(Invitations),
    h(Section, { title: t("admin.quota.title"), hint: t("admin.quota.hint") }, loaded(quota, (saved) => h(DefaultQuota, saved))),
  ];
}

function row(member) {
  const { id, name, role, disabled, is_owner, last_message_at } = member;
  const seen = last_message_at ? t("admin.users.wrote", { when: format.ago(last_message_at) }) : t("admin.users.never_wrote");
  const badges = [
    id === user.value.id && h(Badge, t("admin.users.you")),
    role === "admin" && h(Badge, { kind: "good" }, t(is_owner ? "admin.users.owner" : "admin.roles.admin")),
    disabled && h(Badge, { kind: "error" }, t("admin.users.disabled")),
  ];
  return h(Item, {
    key: id,
    icon: h("span.admin-initial", { "aria-hidden": true }, [...(name || id)][0].toUpperCase()),
    title: h("span.admin-titled", h("span", name || id), badges),
    detail: joined(name && id, seen),
    end: h(Spent, member),
    onclick: () => editUser(member),
  });
}

function Spent({ tokens_today, daily_tokens }) {
  const limited = daily_tokens !== null;
  return h(
    ".admin-spent",
    h("span", limited ? `${tokens(tokens_today)} / ${tokens(daily_tokens)}` : tokens(tokens_today)),
    daily_tokens ? h(Meter, { label: t("admin.users.today"), share: tokens_today / daily_tokens }) : !limited && h("span.muted", t("admin.quota.unlimited")),
  );
}

function DefaultQuota({ daily_tokens }) {
  const label = t("admin.quota.default");
  const field = { name: "limit", type: "number", inputmode: "numeric", min: 0, max: 1e12, value: daily_tokens ?? "", autofocus: true };
  const edit = () =>
    openSheet({ title: label }, (close) => {
      async function onSubmit({ limit }) {
        if (limit !== String(field.value)) await api.put("/admin/quota", { daily_tokens: limit === "" ? null : Number(limit) });
        toast(t("common.saved"));
        close();
      }
      return h(Form, { onSubmit, onCancel: close }, h(Field, { ...field, label: t("admin.quota.tokens"), hint: t("admin.quota.tokens_hint") }));
    });
  const end = [daily_tokens === null ? t("admin.quota.unlimited") : format.number(daily_tokens), h(Icon, { name: "right", class: "muted" })];
  return h(List, {}, h(Item, { title: label, detail: t("admin.quota.default_hint"), end, onclick: edit }));
}
