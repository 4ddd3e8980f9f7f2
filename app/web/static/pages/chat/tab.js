// What this tab keeps through a reload: drafts, and messages that have no reply yet. Signing out drops it.

import { store, user } from "../../kit.js";

/** `lasting` picks the part of the value that is written down. */
export function tabStore(name, empty, lasting = (value) => value) {
  const key = `daykeeper.chat.${name}`;
  const shared = store(read(key) ?? empty);
  let owner = user.value?.id;
  shared.watch((value) => write(key, { owner, value: lasting(value) }));
  user.watch((who) => {
    if (who?.id === owner) return;
    owner = who?.id;
    shared.set(empty);
  });
  return shared;
}

function read(key) {
  try {
    const kept = JSON.parse(sessionStorage.getItem(key));
    return kept?.owner === user.value.id ? kept.value : null;
  } catch {
    return null;
  }
}

function write(key, kept) {
  try {
    sessionStorage.setItem(key, JSON.stringify(kept));
  } catch {
    // The browser's storage is full or switched off. It is still kept until the page is left.
  }
}
