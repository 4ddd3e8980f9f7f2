// The second half of a double tap must not press whatever the first half put under the finger: the Undo of a new
// card, the next row of a list, or the page behind a sheet.

import { writes } from "./api.js";

const MILLISECONDS = 600;
const PIXELS = 24;
const CONTROLS = "button, a, label, input, select, textarea, summary, dialog";

/** A control may still be pressed twice, as a stepper is, unless the first press changed data. */
export function ignoreStrayTaps() {
  let first = null;
  let isTouch = false;
  addEventListener("pointerdown", (event) => (isTouch = event.pointerType !== "mouse"), true);

  /** @param {MouseEvent} event */
  function onclick(event) {
    if (!event.detail) return; // From a keyboard or a script.
    const found = /** @type {Element} */ (event.target).closest(CONTROLS);
    const control = found instanceof HTMLLabelElement ? found.control : found;
    const { clientX: x, clientY: y, timeStamp: time } = event;
    // The system counts a mouse's clicks, but not every phone counts taps.
    const isSecond = first && (isTouch ? time - first.time < MILLISECONDS && Math.hypot(x - first.x, y - first.y) < PIXELS : event.detail > 1);
    if (isSecond && (control !== first.control || writes.value !== first.writes)) {
      event.preventDefault();
      event.stopPropagation();
    } else first = { control, x, y, time, writes: writes.value };
  }
  addEventListener("click", onclick, true);
}
