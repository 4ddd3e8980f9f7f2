// Keeps every page up to date with changes made elsewhere. What `useLoad` and `usePaged` hold is reloaded by itself.

import { useChanges } from "../core/load.js";
import { changed, useEffect, user } from "../kit.js";
import "../pages/chat/outbox.js"; // What was left unsent goes out whichever page is opened.
import { sync } from "../lists/changes.js";
import { renew } from "./push.js";
import { followChanges } from "./tabs.js";

export default function Sync() {
  useChanges(sync); // Whichever page is open, so that the lists are up to date when the signal goes.
  useEffect(() => {
    sync();
    renew().catch(() => null); // The next start tries again.
    return followChanges(user.value.id, changed);
  }, []);
  return null;
}
