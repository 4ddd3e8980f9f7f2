import { api, Button, CopyButton, Field, Form, format, h, Item, List, More, Notice, openSheet, Section, t, usePaged } from "../../kit.js";
import { joined } from "./figures.js";

export const roleOptions = () => ["member", "admin"].map((value) => ({ value, label: t(`admin.roles.${value}`) }));

export function Invitations() {
  const pending = usePaged("/admin/invitations");
  if (!pending.data?.length) return null;
  return h(Section, { title: t("admin.invitations.title") }, h(List, {}, pending.data.map(row)), h(More, { of: pending }));
}

function row({ id, note, role, expires_at }) {
  return h(Item, {
    key: id,
    icon: "link",
    title: note || t("admin.invitations.untitled"),
    detail: joined(t(`admin.roles.${role}`), t("admin.invitations.expires", { when: format.date(expires_at) })),
    actions: h(Button, { kind: "quiet", small: true, onclick: () => api.delete(`/admin/invitations/${id}`) }, t("admin.invitations.revoke")),
  });
}

export async function invite() {
  const title = t("admin.invitations.new");
  const made = await openSheet({ title }, (close) =>
    h(
      Form,
      { onSubmit: async (values) => close(await api.post("/admin/invitations", values)), onCancel: close, submit: t("admin.invitations.make") },
      h(Field, { label: t("admin.invitations.note"), hint: t("admin.invitations.note_hint"), name: "note", maxlength: 100, autofocus: true }),
      h(Field, { label: t("admin.role"), hint: t("admin.roles.hint"), name: "role", options: roleOptions() }),
    ),
  );
  if (made) await showLink(title, t("admin.invitations.send"), made);
}

/** A link that the server will not show again. */
export function showLink(title, text, { url, qr, is_local }) {
  return openSheet({ title }, () => [
    is_local ? h(Notice, { kind: "warning" }, t("admin.invitations.local")) : h("img.settings-qr", { src: qr, alt: t("admin.invitations.code") }),
    h("p", text),
    h("code.settings-secret", url),
    h(".actions", h(CopyButton, { kind: "primary", text: url }, t("admin.invitations.copy"))),
  ]);
}
