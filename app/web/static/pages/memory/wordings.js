// The user's own wordings that the reader has learned.

import { write } from "../../forms/writing.js";
import { api, Button, Empty, format, h, Item, List, loaded, More, t, usePaged } from "../../kit.js";

export function Wordings() {
  const wordings = usePaged("/wordings");
  const list = (items) =>
    items.length
      ? [h("p.muted", t("memory.wordings.hint")), h(List, items.map(row))]
      : h(Empty, { icon: "chat", title: t("memory.wordings.empty"), text: t("memory.wordings.teach") });
  return h(".stack", loaded(wordings, list), h(More, { of: wordings }));
}

function row({ id, revision, wording, act, created_at }) {
  const title = wording.replaceAll("{amount}", t("memory.wordings.amount")).replaceAll("{time}", t("memory.wordings.time"));
  const forget = () => write(api.delete(`/wordings/${id}`, { revision }));
  return h(Item, {
    key: id,
    icon: act === "remind" ? "bell" : "wallet",
    title,
    detail: `${t(`pending.choices.${act}`)} · ${format.date(created_at)}`,
    actions: h(Button, { kind: "quiet", icon: "trash", label: t("memory.wordings.forget", { wording: title }), onclick: forget }),
  });
}
