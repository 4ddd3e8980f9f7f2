// What is shown in place of content: nothing yet, not loaded yet, or not loadable.

import { h } from "../core/dom.js";
import { t } from "../core/words.js";
import { Button } from "./button.js";
import { Icon } from "./icon.js";

/** It teaches: each of `examples` is a message, and a tap puts it in the chat's box, ready to send. */
export function Empty({ icon = "today", title, text, examples, children }) {
  return h(
    ".empty",
    h("span.empty-icon", h(Icon, { name: icon })),
    h("p.empty-title", title),
    text && h("p.muted", text),
    examples && h(".chips", examples.map((say) => h("a.chip.example", { href: `/chat?${new URLSearchParams({ say })}` }, say))),
    children,
  );
}

/** `kind` is "error", "warning" or "good". */
export function Notice({ kind, icon, children }) {
  const name = icon ?? { error: "warning", warning: "warning", good: "check" }[kind] ?? "info";
  return h(".notice", { class: kind, role: kind === "error" ? "alert" : null }, h(Icon, { name }), h(".grow.lines", children));
}

/** It fades in late, so that a quick answer shows no flicker. */
export function Loading({ rows = 3 }) {
  const bars = Array.from({ length: rows }, () => h("span"));
  return h(".loading", { role: "status", "aria-label": t("common.loading") }, bars);
}

export function Failed({ error, retry }) {
  return h(
    Empty,
    { icon: error.status === 0 ? "offline" : "warning", title: t("common.not_loaded"), text: error.message },
    retry && h(Button, { icon: "refresh", onclick: retry }, t("common.retry")),
  );
}

/** What `useLoad` or `usePaged` gave: `loaded(entries, (data) => ...)`. Data stays in view while it is reloaded. */
export function loaded({ data, error, reload }, content) {
  if (data !== undefined) return content(data);
  return error ? h(Failed, { error, retry: reload }) : h(Loading);
}

/** The button under a list from `usePaged`. */
export function More({ of }) {
  return of.more && h(".more", h(Button, { kind: "quiet", icon: "down", onclick: of.more }, t("common.show_more")));
}
