// What this tab keeps through a reload: drafts, and the conversation that was open. Signing out drops it.

import { unlessBlocked } from "../../core/store.js";
import { store, user } from "../../kit.js";

export function tabStore(name, empty) {
  const key = `daykeeper.chat.${name}`;
  let owner = user.value?.id;
  const kept = unlessBlocked(() => JSON.parse(sessionStorage.getItem(key)));
  const shared = store(kept && kept.owner === owner ? kept.value : empty);
  shared.watch((value) => unlessBlocked(() => sessionStorage.setItem(key, JSON.stringify({ owner, value }))));
  user.watch((who) => {
    if (who?.id === owner) return;
    owner = who?.id;
    shared.set(empty);
  });
  return shared;
}
