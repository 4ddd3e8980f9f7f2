// The sheet in which an administrator changes one user.

import { api, confirm, Field, Form, format, h, Item, List, openSheet, Switch, t, toast, toastError, user, useState } from "../../kit.js";
import { differing } from "../../forms/writing.js";
import { roleOptions, showLink } from "./invitations.js";

const pathOf = (member) => `/admin/users/${encodeURIComponent(member.id)}`;

export function editUser(member) {
  return openSheet({ title: member.name || member.id }, (close) => h(UserSheet, { member, close }));
}

function UserSheet({ member, close }) {
  const governed = !member.is_owner;
  const isOther = governed && member.id !== user.value.id;
  const [quota, setQuota] = useState(!member.has_own_quota ? "default" : member.daily_tokens === null ? "unlimited" : "own");

  async function onSubmit({ limit, ...values }) {
    const opened = { ...member, quota: member.has_own_quota ? (member.daily_tokens ?? "unlimited") : "default" };
    await api.patch(pathOf(member), differing({ ...values, quota: quota === "own" ? Number(limit) : quota }, opened));
    toast(t("common.saved"));
    close();
  }

  const quotas = ["default", "unlimited", "own"].map((value) => ({ value, label: t(`admin.quota.choices.${value}`) }));
  const today = t("admin.users.spent_today", { tokens: format.number(member.tokens_today) });
  const limit = { name: "limit", type: "number", inputmode: "numeric", min: 0, max: 1e12, required: true, value: member.daily_tokens ?? "" };
  return [
    h(
      Form,
      { onSubmit, onCancel: close },
      governed ? h(Field, { label: t("admin.role"), name: "role", options: roleOptions(), value: member.role, hint: t("admin.roles.hint") }) : h("p.muted.small", t("admin.users.owner_hint")),
      h(Field, { label: t("admin.quota.title"), options: quotas, value: quota, hint: today, onchange: (event) => setQuota(event.target.value) }),
      quota === "own" && h(Field, { label: t("admin.quota.tokens"), ...limit }),
      isOther && h(Switch, { name: "disabled", label: t("admin.users.disabled"), hint: t("admin.users.disabled_hint"), checked: member.disabled }),
    ),
    h(
      List,
      {},
      h(Item, { icon: "history", title: t("admin.users.log"), href: `/admin/audit?${new URLSearchParams({ user: member.id })}`, onclick: () => close() }),
      isOther && h(Item, { icon: "key", title: t("admin.users.reset"), onclick: () => reset(member).catch(toastError) }),
      isOther && h(Item, { icon: "trash", class: "admin-danger", title: t("admin.users.delete"), onclick: () => erase(member).then((done) => done && close()) }),
    ),
  ];
}

async function reset(member) {
  const name = member.name || member.id;
  if (!(await confirm({ title: t("admin.users.reset"), text: t("admin.users.reset_text", { name }), danger: true }))) return;
  const link = await api.post("/admin/password-resets", { user_id: member.id });
  await showLink(t("admin.users.reset"), t("admin.users.reset_link", { name }), link);
}

function erase(member) {
  return openSheet({ title: t("admin.users.delete") }, (close) => {
    async function onSubmit({ typed }, form) {
      if (typed.trim() !== member.id) {
        form.elements.typed.setCustomValidity(t("admin.users.delete_type", { id: member.id }));
        return form.reportValidity();
      }
      await api.delete(pathOf(member));
      toast(t("common.deleted"));
      close(true);
    }
    const typed = { name: "typed", required: true, autocomplete: "off", autocapitalize: "none", oninput: (event) => event.target.setCustomValidity("") };
    return h(
      Form,
      { onSubmit, onCancel: close, submit: t("common.delete"), danger: true },
      h("p", t("admin.users.delete_text", { name: member.name || member.id })),
      h(Field, { label: t("admin.users.delete_type", { id: member.id }), ...typed }),
    );
  });
}
