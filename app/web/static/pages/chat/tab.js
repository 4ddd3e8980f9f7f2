// What this tab keeps through a reload: drafts, and messages that have no reply yet. Signing out drops it.

import { unlessBlocked } from "../../core/store.js";
import { store, user } from "../../kit.js";

/** `lasting` picks the part of the value that is written down. */
export function tabStore(name, empty, lasting = (value) => value) {
  const key = `daykeeper.chat.${name}`;
  let owner = user.value?.id;
  const kept = unlessBlocked(() => JSON.parse(sessionStorage.getItem(key)));
  const shared = store(kept && kept.owner === owner ? kept.value : empty);
  shared.watch((value) => unlessBlocked(() => sessionStorage.setItem(key, JSON.stringify({ owner, value: lasting(value) }))));
  user.watch((who) => {
    if (who?.id === owner) return;
    owner = who?.id;
    shared.set(empty);
  });
  return shared;
}
