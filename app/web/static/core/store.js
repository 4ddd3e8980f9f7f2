// A value that several components share.

import { useEffect, useState } from "./hooks.js";

export function store(value) {
  const watchers = new Set();
  return {
    get value() {
      return value;
    },
    /** Takes the new value, or a function of the old one. */
    set(next) {
      const before = value;
      value = typeof next === "function" ? next(value) : next;
      if (!Object.is(before, value)) [...watchers].forEach((watcher) => watcher(value));
    },
    /** Returns a function that stops the watching. */
    watch(watcher) {
      watchers.add(watcher);
      return () => watchers.delete(watcher);
    },
  };
}

/** The store's value. The component is drawn again when it changes. */
export function useStore(shared) {
  const [, show] = useState(() => shared.value);
  useEffect(() => {
    show(() => shared.value);
    return shared.watch((value) => show(() => value));
  }, [shared]);
  return shared.value;
}

/** A store that this browser keeps. It is for preferences, never for a user's data. */
export function preference(name, fallback) {
  const key = `daykeeper.${name}`;
  const shared = store(unlessBlocked(() => localStorage.getItem(key)) ?? fallback);
  shared.watch((value) => unlessBlocked(() => localStorage.setItem(key, value)));
  addEventListener("storage", (event) => event.key === key && shared.set(event.newValue ?? fallback));
  return shared;
}

/** A browser's storage can be full or switched off. */
export function unlessBlocked(work) {
  try {
    return work();
  } catch {
    return null;
  }
}
