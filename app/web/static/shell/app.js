// The frame around every page.

import { h } from "../core/dom.js";
import { useEffect, useRef } from "../core/hooks.js";
import { kept } from "../core/kept.js";
import { useChanges } from "../core/load.js";
import { navigate, route } from "../core/router.js";
import { refreshUser, user } from "../core/session.js";
import { useStore } from "../core/store.js";
import { language, t } from "../core/words.js";
import { COMPANIONS, PAGES, PUBLIC } from "../pages.js";
import { Button } from "../ui/button.js";
import { Page } from "../ui/layout.js";
import { Overlays } from "../ui/sheet.js";
import { Empty, Notice } from "../ui/states.js";
import { Connection } from "./connection.js";
import { Lazy } from "./lazy.js";
import { destinations, Navigation } from "./navigation.js";

export function App() {
  const [who, where] = [useStore(user), useStore(route)];
  useStore(language);
  useChanges(() => who === null || refreshUser().catch(() => null));

  const page = PUBLIC.includes(where.page) || who ? where.page : PUBLIC[0];
  const framed = who && !PUBLIC.includes(page);
  // Another user gets a fresh frame. The sign-in page keeps its own, or it would try its spent link again.
  return [
    h(Connection),
    who === undefined ? h(Unreached) : h(Frame, { key: framed ? who.id : "", ...where, page, framed }),
    h(Overlays),
  ];
}

function Frame({ page, parts, query, framed }) {
  const [main, arrived] = [useRef(), useRef(false)];
  useEffect(() => {
    if (!page) return navigate(`/${destinations()[0]?.name ?? "chat"}${location.search}`, { replace: true });
    scrollTo(0, 0);
    if (arrived.current) main.current.focus({ preventScroll: true });
    arrived.current = true;
  }, [page]);

  const content = PAGES.includes(page) ? h(Lazy, { key: page, module: `pages/${page}/page.js`, parts, query }) : h(Missing);
  return h(
    ".frame",
    { class: framed && "navigable" },
    framed && h("button.skip.button.primary", { onclick: () => main.current.focus() }, t("shell.skip")),
    framed && h(Navigation, { page }),
    framed && COMPANIONS.map((module) => h(Lazy, { key: module, module, unseen: true })),
    h("main", { ref: main, tabindex: -1 }, page && content),
  );
}

function Missing() {
  const home = h(Button, { href: "/" }, t("shell.missing.home"));
  return h(Page, { title: t("shell.missing.title") }, h(Empty, { icon: "question", title: t("shell.missing.text") }, home));
}

function Unreached() {
  const copy = useStore(kept);
  if (copy?.items?.length || copy?.changes.length) {
    return h("main.lists-alone", h("h1", "Daykeeper"), h(Notice, { icon: "offline" }, t("lists.offline")), h(Lazy, { module: "lists/lists.js" }));
  }
  const retry = h(Button, { icon: "refresh", onclick: refreshUser }, t("common.retry"));
  return h(
    "main.unreached",
    h("h1.unseen", "Daykeeper"),
    h(Empty, { icon: "offline", title: t("shell.unreached.title"), text: t("shell.unreached.text") }, retry),
  );
}
