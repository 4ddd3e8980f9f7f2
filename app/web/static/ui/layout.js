// The parts that pages are laid out with.

import { h } from "../core/dom.js";
import { useEffect, useId, useRef } from "../core/hooks.js";
import { t } from "../core/words.js";
import { Button } from "./button.js";
import { Icon } from "./icon.js";

export function useTitle(title) {
  useEffect(() => {
    document.title = `${title} · Daykeeper`;
  }, [title]);
}

/** A page's frame and heading. `back` is an address; `wide` is for tables and two columns. */
export function Page({ title, subtitle, actions, back, wide, class: names, children }) {
  useTitle(title);
  return h(
    ".page",
    { class: [wide && "wide", names] },
    h(
      "header.page-head",
      back && h(Button, { kind: "quiet", icon: "left", label: t("common.back"), href: back }),
      h(".grow", h("h1", title), subtitle && h("p.muted", subtitle)),
      actions && h(".row", actions),
    ),
    children,
  );
}

export function Section({ title, hint, actions, class: names, children }) {
  const id = useId();
  return h(
    "section.section",
    { class: names, "aria-labelledby": id },
    h(".section-head", h(".grow", h("h2", { id }, title), hint && h("p.muted.small", hint)), actions && h(".row", actions)),
    children,
  );
}

/** Links between the parts of a page, as {href, label, current}. */
export function Tabs({ label, tabs }) {
  const bar = useRef();
  useEffect(() => {
    const current = bar.current.querySelector("[aria-current]");
    if (current) bar.current.scrollLeft = current.offsetLeft - (bar.current.clientWidth - current.clientWidth) / 2;
  }, [tabs.find((each) => each.current)?.href]);
  const link = ({ href, label, current }) => h("a", { key: href, href, "aria-current": current ? "page" : null }, label);
  return h("nav.tabs", { ref: bar, "aria-label": label }, tabs.map(link));
}

export function List({ children, ...rest }) {
  return h("ul.list", rest, children);
}

/** A row of a List. With `href` or `onclick` the row is the control, and `actions` are buttons beside it. */
export function Item({ icon, title, detail, end, actions, href, onclick, tag = href ? "a" : onclick ? "button" : "div", ...rest }) {
  return h(
    "li.item",
    rest,
    h(
      `${tag}.item-main`,
      { href, onclick, type: tag === "button" ? "button" : null },
      icon && h("span.item-icon", typeof icon === "string" ? h(Icon, { name: icon }) : icon),
      h("span.grow", h("span.item-title", title), detail && h("span.item-detail", detail)),
      end && h("span.item-end", end),
    ),
    actions && h(".item-actions", actions),
  );
}

/** `kind` is "good", "warning" or "error". */
export function Badge({ kind, children }) {
  return h("span.badge", { class: kind }, children);
}

export function Stat({ label, value, detail }) {
  return h(".stat", h("span.muted.small", label), h("span.figure", { style: { "--characters": String(value).length } }, value), detail && h("span.muted.small", detail));
}

/** How much of a limit is used. `share` is 1 at the limit. */
export function Meter({ label, share }) {
  const filled = Math.round(100 * Math.min(1, Math.max(0, share)));
  return h(
    ".meter",
    { class: share > 1 ? "error" : share >= 0.8 && "warning", role: "meter", "aria-label": label, "aria-valuenow": filled },
    h("span", { style: { width: `${filled}%` } }),
  );
}
