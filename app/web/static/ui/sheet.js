// A dialog: it rises from the bottom of a phone, and sits in the middle of a desktop.

import { h } from "../core/dom.js";
import { useEffect, useId, useRef } from "../core/hooks.js";
import { route } from "../core/router.js";
import { onNewUser } from "../core/session.js";
import { store, useStore } from "../core/store.js";
import { t } from "../core/words.js";
import { Button } from "./button.js";
import { Toasts } from "./toast.js";

/** The ids of the sheets on the screen. All but the last is inert, so the toasts are drawn inside that one. */
const stack = store([]);
const opened = store([]);
const closeAll = () => opened.value.forEach((each) => each.close());
onNewUser(closeAll);

/** It is open while it is drawn. Escape, the close button and a tap outside call `onClose`. */
function Sheet({ title, onClose, wide, children }) {
  const [dialog, pressedOutside, id] = [useRef(), useRef(false), useId()];
  const onTop = useStore(stack).at(-1) === id;
  useEffect(() => {
    const [element, opener] = [dialog.current, document.activeElement];
    element.showModal();
    if (!element.querySelector("[autofocus]")) element.focus();
    stack.set((ids) => [...ids, id]);
    return () => {
      stack.set((ids) => ids.filter((each) => each !== id));
      element.close();
      opener?.focus({ preventScroll: true });
    };
  }, []);

  async function leave() {
    if (holdsWriting(dialog.current)) {
      if (!dialog.current.open) dialog.current.showModal(); // Escape has closed it already.
      if (!(await confirmDiscard())) return;
    }
    onClose();
  }

  const events = {
    onclose: () => stack.value.includes(id) && leave(),
    // Selecting text by dragging out of the sheet also ends in a click outside.
    onpointerdown: (event) => (pressedOutside.current = event.target === dialog.current),
    onclick: (event) => pressedOutside.current && event.target === dialog.current && leave(),
  };
  return h(
    "dialog.sheet",
    { ref: dialog, class: wide && "wide", tabindex: -1, "aria-labelledby": id, ...events },
    h(
      ".sheet-head",
      h("h2", { id }, title),
      h(Button, { kind: "quiet", icon: "close", label: t("common.close"), onclick: () => void leave() }),
    ),
    h(".sheet-body", children),
    onTop && h(Toasts),
  );
}

/** Opens a sheet from anywhere. `content` is given `close`; the promise gives what `close` was called with. */
export function openSheet({ title, wide }, content) {
  return new Promise((resolve) => {
    const close = (result) => {
      opened.set((all) => all.filter((each) => each.close !== close));
      resolve(result);
    };
    opened.set((all) => [...all, { id: (all.at(-1)?.id ?? 0) + 1, title, wide, content, close }]);
  });
}

/** Asks before something that cannot be undone. What can be undone should just be done, with Undo in a toast. */
export async function confirm({ title, text, action = t("common.confirm"), refusal = t("common.cancel"), danger = false }) {
  const answer = await openSheet({ title }, (close) => [
    text && h("p.lines", text),
    h(
      ".actions",
      h(Button, { onclick: () => close(false) }, refusal),
      h(Button, { kind: danger ? "danger" : "primary", onclick: () => close(true) }, action),
    ),
  ]);
  return answer === true;
}

const WRITING = "form[data-edited]:has(textarea)";

/** Whether the element is or holds a form for longer text, with edits that are not saved. */
export function holdsWriting(element) {
  return element.matches(WRITING) || Boolean(element.querySelector(WRITING));
}

export function confirmDiscard() {
  const [title, text, action, refusal] = ["title", "text", "action", "keep"].map((name) => t(`common.discard.${name}`));
  return confirm({ title, text, action, refusal, danger: true });
}

export function Overlays() {
  const { page } = useStore(route);
  useEffect(() => closeAll, [page]);
  const sheets = useStore(opened).map(({ id, title, wide, content, close }) =>
    h(Sheet, { key: id, title, wide, onClose: close }, content(close)),
  );
  return [sheets, !useStore(stack).length && h(Toasts)];
}
