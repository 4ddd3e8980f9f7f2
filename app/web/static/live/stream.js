// One connection to the server's event stream, opened again whenever it fails or falls silent.

import { api, ApiError } from "../core/api.js";
import { refreshUser } from "../core/session.js";

/** The server sends a beat every 20 seconds. A phone that changes network is told of no failure, and just hears none. */
const SILENCE = 50_000;
const FIRST_PAUSE = 500;
const LONGEST_PAUSE = 10_000;

/** `onChange` is given {kind, id}; the kind "*" means that anything may have changed. It ends when `signal` aborts. */
export function openStream(onChange, signal) {
  let source, timer;
  let pause = FIRST_PAUSE;

  function after(milliseconds, work) {
    clearTimeout(timer);
    timer = setTimeout(work, milliseconds);
  }

  function open() {
    source?.close();
    source = new EventSource(api.address("/events"));
    source.addEventListener("refresh", () => heard({ kind: "*" }));
    source.addEventListener("change", (event) => heard(JSON.parse(event.data)));
    source.addEventListener("beat", () => heard());
    source.addEventListener("error", failed);
    after(SILENCE, open);
  }

  function heard(change) {
    pause = FIRST_PAUSE;
    after(SILENCE, open);
    if (change) onChange(change);
  }

  // An EventSource does not say why it failed, and a proxy's error page would end it for good.
  async function failed() {
    source.close();
    clearTimeout(timer);
    await refreshUser().catch((error) => error instanceof ApiError || reportError(error));
    if (signal.aborted) return;
    after(pause * (1 + Math.random()), open);
    pause = Math.min(2 * pause, LONGEST_PAUSE);
  }

  function hurry() {
    if (source.readyState === EventSource.CLOSED) open();
  }

  open();
  addEventListener("online", hurry, { signal });
  signal.addEventListener("abort", () => {
    source.close();
    clearTimeout(timer);
  });
}
