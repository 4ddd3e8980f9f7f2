// A tab bar on a phone and a sidebar on a desktop.

import { h } from "../core/dom.js";
import { user } from "../core/session.js";
import { t } from "../core/words.js";
import { NAVIGATION, PAGES } from "../pages.js";
import { Icon, Mark } from "../ui/icon.js";
import { Item, List } from "../ui/layout.js";
import { openSheet } from "../ui/sheet.js";

export function destinations() {
  return NAVIGATION.filter(({ name, role }) => PAGES.includes(name) && (!role || role === user.value.role));
}

export function Navigation({ page }) {
  const all = destinations();
  const others = all.filter((each) => !each.tab);
  const link = ({ name, tab, foot }) =>
    h(
      "a.destination",
      { key: name, href: `/${name}`, class: [!tab && "secondary", foot && "foot"], "aria-current": name === page ? "page" : null },
      h(Icon, { name }),
      h("span", t(`shell.pages.${name}`)),
    );
  return h(
    "nav.navigation",
    { "aria-label": t("shell.navigation") },
    h(".brand", h(Mark), "Daykeeper"),
    all.map(link),
    h(
      "button.destination.others",
      { "aria-haspopup": "dialog", "aria-current": others.some((each) => each.name === page), onclick: () => showOthers(others) },
      h(Icon, { name: "more" }),
      h("span", t("shell.more")),
    ),
  );
}

function showOthers(others) {
  const row = (close) => (each) =>
    h(Item, {
      icon: each.name,
      title: t(`shell.pages.${each.name}`),
      detail: t(`shell.about.${each.name}`),
      end: h(Icon, { name: "right" }),
      href: `/${each.name}`,
      onclick: () => close(),
    });
  openSheet({ title: t("shell.more") }, (close) => h(List, others.map(row(close))));
}
