// A browser allows six connections to a host, so tabs share one stream: whichever holds the lock tells the others.
// Without HTTPS there are no locks, and each tab has its own. Either way a hidden tab has none, since a phone
// may freeze it; it catches up when it is shown.

import { openStream } from "./stream.js";

/** Returns a function that stops the following. */
export function followChanges(userId, onChange) {
  const name = `daykeeper.changes.${userId}`;
  const others = new BroadcastChannel(name);
  let turn = null;

  function tellAll(change) {
    others.postMessage(change);
    onChange(change);
  }

  function lead(signal) {
    if (signal.aborted) return;
    openStream(tellAll, signal);
    return new Promise((resolve) => signal.addEventListener("abort", resolve));
  }

  function takeTurn() {
    turn?.abort();
    if (document.hidden) return;
    const { signal } = (turn = new AbortController());
    if (!navigator.locks) openStream(onChange, signal);
    else navigator.locks.request(name, { signal }, () => lead(signal)).catch(() => signal.aborted || openStream(onChange, signal));
  }

  others.onmessage = (event) => document.hidden || onChange(event.data);
  document.addEventListener("visibilitychange", takeTurn);
  takeTurn();
  return () => {
    document.removeEventListener("visibilitychange", takeTurn);
    turn?.abort();
    others.close();
  };
}
