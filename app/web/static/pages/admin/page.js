// The admin console. Each tab is the default export of the module of its name.

import { Empty, h, Page, t, Tabs, user } from "../../kit.js";
import { Lazy } from "../../shell/lazy.js";

const TABS = ["usage", "users", "model", "tools", "audit", "deliveries"];

export default function Admin({ parts: [name], query }) {
  const title = t("shell.pages.admin");
  if (user.value?.role !== "admin") return h(Page, { title }, h(Empty, { icon: "lock", title: t("admin.only") }));

  const current = TABS.includes(name) ? name : TABS[0];
  const tabs = TABS.map((each) => ({ href: `/admin/${each}`, label: t(`admin.${each}.title`), current: each === current }));
  return h(
    Page,
    { title, class: "admin" },
    h(Tabs, { label: t("admin.tabs"), tabs }),
    h(Lazy, { key: current, module: `pages/admin/${current}.js`, query }),
  );
}
