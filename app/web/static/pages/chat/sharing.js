// A member's choice to let administrators read one turn.

import { api, Button, confirm, h, t, toast, user } from "../../kit.js";

/** @param {{turn: {id: number, shared: boolean}}} props */
export function Share({ turn }) {
  if (user.value?.role === "admin") return null;

  async function toggle() {
    const shared = !turn.shared;
    if (shared && !(await confirm({ title: t("chat.share"), text: t("chat.share_text"), action: t("chat.share_action") }))) return;
    await api.put(`/chat/turns/${turn.id}/shared`, { shared });
    toast(t(shared ? "chat.shared" : "chat.unshared"));
  }

  const label = t(turn.shared ? "chat.unshare" : "chat.share");
  return h(Button, { kind: "quiet", small: true, icon: turn.shared ? "eye" : "lock", label, class: "said-share", onclick: toggle });
}
