// The user's lists and their unsent changes, kept in the browser for where there is no signal. Signing out clears them.
// Where a browser's storage is full or switched off, they last as long as the tab.

import { store, unlessBlocked } from "./store.js";

const KEY = "daykeeper.lists";

const stored = () => unlessBlocked(() => JSON.parse(localStorage.getItem(KEY)));

/** {owner, items, left_out, changes}, or null. `items` is undefined until the server has answered once. */
export const kept = store(stored());

kept.watch((value) => unlessBlocked(() => (value ? localStorage.setItem(KEY, JSON.stringify(value)) : localStorage.removeItem(KEY))));
addEventListener("storage", (event) => event.key === KEY && kept.set(stored()));
