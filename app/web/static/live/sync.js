// Keeps every page up to date with changes made elsewhere. What `useLoad` and `usePaged` hold is reloaded by itself.

import { changed, useEffect, user } from "../kit.js";
import "../pages/chat/outbox.js"; // What was left unsent goes out whichever page is opened.
import { renew } from "./push.js";
import { followChanges } from "./tabs.js";

export default function Sync() {
  useEffect(() => {
    renew().catch(() => null); // The next start tries again.
    return followChanges(user.value.id, changed);
  }, []);
  return null;
}
