// Who is signed in.

import { api, refusals } from "./api.js";
import { kept } from "./kept.js";
import { store, unlessBlocked } from "./store.js";
import { unsent } from "./unsent.js";
import { browserLanguage, speak } from "./words.js";

/** {id, role, name, language, timezone, currency, ...}; null for nobody, and undefined until the server has said. */
export const user = store(undefined);

/** Calls `handler` when the user is signed out or another takes their place, before anything is drawn again. */
export function onNewUser(handler) {
  let id = user.value?.id;
  user.watch((who) => {
    if (who?.id === id) return;
    id = who?.id;
    handler();
  });
}

/** Call it after signing in or out. It also runs whenever data changes, so a new profile shows at once. */
export async function refreshUser() {
  const found = await api.get("/sign-in", {}, { retry: false });
  if (found) skew = new Date(found.now) - Date.now();
  else forgetTab();
  if (kept.value?.owner !== found?.id) kept.set(found && { owner: found.id, changes: [] });
  await speak(found?.language_chosen ? found.language : browserLanguage());
  const lasting = found && { ...found, now: undefined };
  if (JSON.stringify(lasting) !== JSON.stringify(user.value)) user.set(lasting);
}

/** Drafts and unsent messages are the user's, and go when they do. */
function forgetTab() {
  unlessBlocked(() => sessionStorage.clear());
  unsent.clear();
}

let skew = 0;

/** By the server's clock, since a device's can be wrong. */
export function now() {
  return new Date(Date.now() + skew);
}

// A wrong password is a 401 too, so the session is asked about and not assumed to be over.
let checking = false;
refusals.watch(async () => {
  if (!user.value || checking) return;
  checking = true;
  await refreshUser().catch(() => null);
  checking = false;
});
