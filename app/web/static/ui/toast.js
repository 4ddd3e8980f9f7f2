// Short notices that leave by themselves.

import { ApiError } from "../core/api.js";
import { h } from "../core/dom.js";
import { useEffect, useState } from "../core/hooks.js";
import { onNewUser } from "../core/session.js";
import { store, useStore } from "../core/store.js";
import { t } from "../core/words.js";
import { Icon } from "./icon.js";

const MOST = 3;
const toasts = store([]);
let made = 0;
onNewUser(() => toasts.set([]));

/**
 * `undo` is a function, and adds an Undo button; `actions` are more buttons, as {label, run}. `kind` may be "error".
 * With `seconds: Infinity` it stays until it is answered. Returns a function that takes it away.
 */
export function toast(text, { undo, actions = [], kind, icon, seconds } = {}) {
  const buttons = undo ? [{ label: t("common.undo"), run: undo }, ...actions] : actions;
  const added = { id: ++made, text, kind, icon, buttons, seconds: seconds ?? (buttons.length || kind ? 9 : 4) };
  const stays = (each) => each.buttons.length || each.text !== text;
  toasts.set((all) => [...fewer(all.filter(stays)), added]);
  return () => dismiss(added.id);
}

/** Makes room for one more. Good news gives way before bad. */
function fewer(all) {
  const passing = all.filter((each) => each.seconds !== Infinity);
  const leaving = passing.toSorted((a, b) => (a.kind === "error") - (b.kind === "error")).slice(0, Math.max(0, passing.length + 1 - MOST));
  return all.filter((each) => !leaving.includes(each));
}

export function toastError(error) {
  if (error.name !== "AbortError") toast(messageOf(error), { kind: "error" });
}

/** What to tell the user about an error. One that nobody expected is reported as well. */
export function messageOf(error) {
  if (error instanceof ApiError) return error.message;
  reportError(error);
  return t("common.errors.unexpected");
}

function dismiss(id) {
  toasts.set((all) => all.filter((each) => each.id !== id));
}

export function Toasts() {
  const shown = useStore(toasts).map((each) => h(Toast, { key: each.id, ...each }));
  return h(".toasts", { role: "status", "aria-atomic": false }, shown);
}

function Toast({ id, text, kind, icon = kind === "error" && "warning", buttons, seconds }) {
  const [held, setHeld] = useState(false);
  useEffect(() => {
    if (held || seconds === Infinity) return;
    const timer = setTimeout(dismiss, seconds * 1000, id);
    return () => clearTimeout(timer);
  }, [held]);

  const press = (run) => async () => {
    dismiss(id);
    await Promise.resolve().then(run).catch(toastError);
  };
  const [hold, release] = [() => setHeld(true), () => setHeld(false)];
  return h(
    ".toast",
    { class: kind, onpointerenter: hold, onpointerleave: release, onfocusin: hold, onfocusout: release },
    icon && h(Icon, { name: icon }),
    h("span.toast-text", text),
    buttons.map(({ label, run }) => h("button.toast-action", { type: "button", onclick: press(run) }, label)),
    h("button", { type: "button", "aria-label": t("common.dismiss"), onclick: () => dismiss(id) }, h(Icon, { name: "close" })),
  );
}
