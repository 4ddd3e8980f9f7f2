// Keeps every page up to date with changes made elsewhere. What `useLoad` and `usePaged` hold is reloaded by itself.

import { changed, store, useEffect, useRef, user } from "../kit.js";
import { renew } from "./push.js";
import { followChanges } from "./tabs.js";

const latest = store(null);

/** For a component that wants only one kind of change, such as "turns". `handler` gets its id, or null if unknown. */
export function useChangesOf(kind, handler) {
  const current = useRef();
  current.current = handler;
  useEffect(() => latest.watch((change) => [kind, "*"].includes(change.kind) && current.current(change.id ?? null)), [kind]);
}

export default function Sync() {
  useEffect(() => {
    renew().catch(() => null); // The next start tries again.
    return followChanges(user.value.id, (change) => {
      latest.set(change);
      changed();
    });
  }, []);
  return null;
}
