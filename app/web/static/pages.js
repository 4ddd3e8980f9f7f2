// The navigation, in order. A page is the default export of pages/<name>/page.js, loaded when it is first opened.
// One without a `tab` is under "More" on a phone.

export const NAVIGATION = [
  { name: "today", tab: true },
  { name: "chat", tab: true },
  { name: "ledger", tab: true },
  { name: "calendar", tab: true },
  { name: "memory" },
  { name: "notes" },
  { name: "guide", foot: true },
  { name: "settings", foot: true },
  { name: "admin", foot: true, role: "admin" },
];

/** Pages that are shown to a stranger, and without the navigation. The first stands in for all the others. */
export const PUBLIC = ["sign-in"];

/** The folders under pages/, as the server lists them. */
export const PAGES = document.documentElement.dataset.pages.split(" ");

/** Modules whose default export is a component that is drawn on every page while somebody is signed in. */
export const COMPANIONS = ["live/sync.js", "live/alerts.js"];
