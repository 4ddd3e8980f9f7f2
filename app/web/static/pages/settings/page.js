// A phone shows the list of sections or one of them. A desktop shows both.

import { api, Button, h, Icon, Item, List, navigate, Page, refreshUser, t, user, useStore, useWide } from "../../kit.js";
import { Lazy } from "../../shell/lazy.js";
import { GROUPS } from "./sections.js";

export default function Settings({ parts: [name, ...parts], query }) {
  const [isWide, who] = [useWide(), useStore(user)];
  const section = GROUPS.flat().find((each) => each.name === name) ?? (isWide ? GROUPS[0][0] : null);
  const content = section && h(Lazy, { key: section.name, module: `pages/settings/${section.name}.js`, parts, query });
  const heading = { title: t("shell.pages.settings"), subtitle: t("settings.signed_in", { name: who?.id }) };

  if (isWide) return h(Page, { ...heading, class: "settings" }, h(".settings-sides", h(Menu, { current: section }), h(".settings-section", content)));
  if (section) return h(Page, { title: t(`${section.words}.title`), back: "/settings" }, h(".settings-section", content));
  return h(Page, heading, GROUPS.map((group) => h(List, {}, group.map(row))), h(SignOut));
}

function row({ name, icon, words }) {
  const end = h(Icon, { name: "right", class: "muted" });
  return h(Item, { key: name, icon, title: t(`${words}.title`), detail: t(`${words}.about`), href: `/settings/${name}`, end });
}

function Menu({ current }) {
  const link = ({ name, icon, words }) =>
    h("a", { key: name, href: `/settings/${name}`, "aria-current": name === current.name ? "page" : null }, h(Icon, { name: icon }), t(`${words}.title`));
  return h("nav.settings-menu", { "aria-label": t("shell.pages.settings") }, GROUPS.map((group) => h("div", group.map(link))), h(SignOut, { kind: "quiet" }));
}

function SignOut({ kind }) {
  async function signOut() {
    await api.delete("/session", { quiet: true });
    await refreshUser();
    navigate("/sign-in", { replace: true });
  }
  return h(Button, { kind, icon: "sign-out", onclick: signOut }, t("settings.sign_out"));
}
