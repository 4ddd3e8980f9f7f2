// Keeps the page's own files, so that it opens at once, and offline with the lists. It never keeps the API's answers.
// A file's address holds the version of the whole folder, and the page that names it always comes from the network
// while there is one. So an upgrade is seen on the next load, and old code never meets new.

// The server fills this in, which also makes each version a new worker.
const { version, root, pages, essentials } = "__BUILD__";
const CACHE = `daykeeper-${version}`;
const PATIENCE = 4000;

importScripts(`${root}/live/push-worker.js`);

addEventListener("install", (event) => {
  skipWaiting();
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(["/", ...essentials])));
});

addEventListener("activate", (event) => {
  const isOld = (name) => name.startsWith("daykeeper-") && name !== CACHE;
  event.waitUntil(caches.keys().then((names) => Promise.all(names.filter(isOld).map((name) => caches.delete(name)))));
});

addEventListener("fetch", (event) => {
  const { request } = event;
  const { origin, pathname } = new URL(request.url);
  if (request.method !== "GET" || origin !== location.origin) return;
  if (pathname.startsWith(`${root}/`)) event.respondWith(file(request));
  else if (request.mode === "navigate" && ["", ...pages].includes(pathname.split("/")[1])) event.respondWith(page(request));
});

async function file(request) {
  const cache = await caches.open(CACHE);
  const kept = await cache.match(request, { ignoreVary: true });
  if (kept) return kept;
  const response = await fetch(request);
  if (response.ok) await cache.put(request, response.clone()).catch(() => null);
  return response;
}

async function page(request) {
  const fetched = fetch(request).catch(() => Response.error());
  // With a weak signal a request neither arrives nor fails.
  const response = await Promise.race([fetched, new Promise((resolve) => setTimeout(resolve, PATIENCE, Response.error()))]);
  if (response.type !== "error" && response.status < 502) return response;
  return (await caches.match("/", { cacheName: CACHE, ignoreVary: true })) ?? fetched;
}
