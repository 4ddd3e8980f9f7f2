import { api, Button, confirm, CopyButton, Empty, Field, Form, format, h, Item, List, loaded, More, Notice, openSheet, Section, t, usePaged } from "../../kit.js";

const DAYS = [30, 90, 365];

export default function Tokens() {
  const tokens = usePaged("/account/tokens");
  const add = h(Button, { small: true, icon: "plus", onclick: () => void make() }, t("settings.tokens.add"));
  const none = h(".panel", h(Empty, { icon: "key", title: t("settings.tokens.none"), text: t("settings.tokens.none_text") }));
  return h(
    Section,
    { title: t("settings.tokens.yours"), actions: add },
    loaded(tokens, (all) => (all.length ? [h(List, {}, all.map(row)), h(More, { of: tokens })] : none)),
    h("p.small.muted", t("settings.tokens.described"), " ", h("a", { href: api.address("/openapi.json"), target: "_blank" }, "openapi.json")),
  );
}

function row({ id, name, used_at: used, expires_at: expiry }) {
  async function revoke() {
    const question = { title: t("settings.tokens.revoke_named", { name }), text: t("settings.tokens.revoke_text") };
    if (await confirm({ ...question, action: t("settings.tokens.revoke"), danger: true })) await api.delete(`/account/tokens/${id}`);
  }
  const use = used ? t("settings.tokens.used", { when: format.ago(used) }) : t("settings.tokens.unused");
  const life = expiry ? t("settings.tokens.until", { day: format.date(expiry) }) : t("settings.tokens.for_good");
  const actions = h(Button, { kind: "quiet", icon: "trash", label: t("settings.tokens.revoke_named", { name }), onclick: revoke });
  return h(Item, { key: id, icon: "key", title: name, detail: `${use} · ${life}`, actions });
}

async function make() {
  const made = await openSheet({ title: t("settings.tokens.add") }, (close) => h(TokenForm, { close }));
  if (!made) return;
  const example = `curl -H "Authorization: Bearer $TOKEN" ${location.origin}${api.address("/session")}`;
  await openSheet({ title: made.name }, (close) => [
    h(Notice, { kind: "warning" }, t("settings.tokens.once")),
    h("code.settings-secret", made.token),
    h("p.small.muted.lines", h("code", example)),
    h(".actions", h(Button, { onclick: () => close() }, t("common.done")), h(CopyButton, { kind: "primary", text: made.token }, t("common.copy"))),
  ]);
}

function TokenForm({ close }) {
  const save = async ({ name, days }) => close(await api.post("/account/tokens", { name, days: Number(days) || null }, { retry: false }));
  const options = [...DAYS.map((count) => ({ value: count, label: t("settings.tokens.days", { count }) })), { value: 0, label: t("settings.tokens.never") }];
  return h(
    Form,
    { onSubmit: save, onCancel: close, submit: t("settings.tokens.make") },
    h(Field, { label: t("settings.tokens.name"), name: "name", placeholder: t("settings.tokens.example"), required: true, maxlength: 60, autofocus: true }),
    h(Field, { label: t("settings.tokens.expires"), name: "days", options, value: 365 }),
  );
}
