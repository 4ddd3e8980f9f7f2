// Where the user is. A path's first part names the page, and the page is given the rest.

import { store } from "./store.js";

function here() {
  const [page = "", ...parts] = location.pathname.split("/").filter(Boolean).map(decoded);
  return { page, parts, query: Object.fromEntries(new URLSearchParams(location.search)) };
}

function decoded(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

export const route = store(here());

export function navigate(address, { replace = false } = {}) {
  const same = new URL(address, location.href).href === location.href;
  history[replace || same ? "replaceState" : "pushState"](null, "", address);
  route.set(here());
}

/** Changes part of the query, such as a filter, without adding to the history. An empty value is dropped. */
export function setQuery(changes) {
  navigate(location.pathname + queryString({ ...route.value.query, ...changes }), { replace: true });
}

/** "?a=1&b=2", or nothing. A list repeats its name. */
export function queryString(values = {}) {
  const pairs = Object.entries(values).flatMap(([name, value]) => [value].flat().map((each) => [name, each]));
  const text = new URLSearchParams(pairs.filter(([, value]) => value != null && value !== "")).toString();
  return text && `?${text}`;
}

/** Makes plain links to these pages open without a reload. */
export function followLinks(pages) {
  addEventListener("popstate", () => route.set(here()));
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href]");
    const modified = event.button || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
    if (!link || modified || event.defaultPrevented || link.target || link.hasAttribute("download")) return;
    const url = new URL(link.getAttribute("href"), location.href);
    const page = url.pathname.split("/")[1];
    if (url.origin !== location.origin || (page && !pages.includes(page))) return;
    event.preventDefault();
    navigate(url.href);
  });
}
