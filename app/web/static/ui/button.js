import { h } from "../core/dom.js";
import { useRef, useState } from "../core/hooks.js";
import { t } from "../core/words.js";
import { Icon } from "./icon.js";
import { toast, toastError } from "./toast.js";

/**
 * `kind` is "primary", "quiet" or "danger". With `href` it is a link. With `label` and no children it is an icon alone.
 * While the promise that `onclick` returns is pending it ignores taps, and a failure becomes a toast.
 */
export function Button({ kind, small, icon, label, busy, onclick, children, class: names, ...rest }) {
  const [waiting, setWaiting] = useState(false);
  const pressed = useRef(false);

  async function press(event) {
    if (pressed.current || busy) return event.preventDefault();
    const work = onclick?.(event);
    if (!(work instanceof Promise)) return;
    pressed.current = true;
    setWaiting(true);
    await work.catch(toastError);
    pressed.current = false;
    setWaiting(false);
  }

  const props = {
    type: rest.href ? null : "button",
    class: [kind, small && "small", !children && "icon-only", names].flat(),
    title: children ? null : label,
    "aria-label": label,
    "aria-busy": busy || waiting || null,
    onclick: press,
    ...rest,
  };
  return h(rest.href ? "a.button" : "button.button", props, icon && h(Icon, { name: icon }), children);
}

export function CopyButton({ text, ...rest }) {
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      toast(t("common.copied"));
    } catch {
      toast(t("common.cannot_copy"), { kind: "error" }); // A page without HTTPS has no clipboard.
    }
  }
  return h(Button, { icon: "copy", label: rest.children ? null : t("common.copy"), onclick: copy, ...rest });
}
