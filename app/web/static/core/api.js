// The client of /api/v1. Every write carries an Idempotency-Key, so sending it again is safe.

import { queryString } from "./router.js";
import { store } from "./store.js";
import { language, t } from "./words.js";

const PAUSES = [300, 1000, 3000];
const PASSING = new Set([0, 502, 503, 504]);

const SAME_TRY = 600_000;

/** The last write, if no answer came. Making it again soon is another try, and not a second write. */
let unanswered = null;

/** Whether the last request reached the server. */
export const online = store(true);
/** Counts the writes that succeeded, and the requests that found the session ended. */
export const writes = store(0);
export const refusals = store(0);

/** `message` is worded for the user. `status` is 0 if the server was not reached. */
export class ApiError extends Error {
  constructor(status, { message, ...details } = {}) {
    super(message ?? t(`common.errors.${PASSING.has(status) ? "unreachable" : status === 413 ? "too_large" : "unexpected"}`));
    Object.assign(this, details, { status });
  }
}

/** crypto.randomUUID exists only under HTTPS, and a home network often has none. */
export function newId() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

function address(path, query) {
  return `/api/v1${path}${queryString(query)}`;
}

/**
 * The Response, after up to three more tries if the server is away. `body` is JSON values, a FormData or a Blob.
 * `revision` is that of the row as the user saw it. A `quiet` write does not make the page reload its data.
 */
async function send(method, path, { body, query, revision, key, signal, headers, retry = true, quiet = false } = {}) {
  const isJson = body !== undefined && !(body instanceof FormData || body instanceof Blob);
  const isWrite = method !== "GET" && !quiet;
  const what = isWrite && (isJson || body === undefined) && JSON.stringify([method, path, query, body, revision]);
  key ??= what && unanswered?.what === what && Date.now() - unanswered.at < SAME_TRY ? unanswered.key : newId();
  if (isWrite) unanswered = null;
  const request = {
    method,
    signal,
    body: isJson ? JSON.stringify(body) : body,
    headers: {
      "X-Requested-With": "daykeeper",
      "Accept-Language": language.value ?? navigator.language,
      ...(isJson && { "Content-Type": "application/json" }),
      ...(method !== "GET" && { "Idempotency-Key": key }),
      ...(revision != null && { "If-Match": `"${revision}"` }),
      ...headers,
    },
  };
  for (const wait of [...(retry ? PAUSES : []), null]) {
    try {
      const response = await once(address(path, query), request);
      if (isWrite) writes.set((count) => count + 1);
      return response;
    } catch (error) {
      if (!PASSING.has(error.status) || error.code) throw error;
      if (wait === null) {
        if (what) unanswered = { what, key, at: Date.now() };
        throw error;
      }
      await pause(wait);
    }
  }
}

async function once(url, request) {
  const response = await fetch(url, request).catch(unreached);
  const error = response.ok ? null : (await response.json().catch(() => null))?.error;
  // A gateway's own error page means that Daykeeper is not behind it.
  online.set(Boolean(error) || !PASSING.has(response.status));
  if (response.status === 401) refusals.set((count) => count + 1);
  if (!response.ok) throw new ApiError(response.status, error);
  return response;
}

export function unreached(error) {
  if (error.name === "AbortError") throw error;
  online.set(false);
  throw new ApiError(0);
}

async function json(method, path, options) {
  const text = await (await send(method, path, options)).text().catch(unreached);
  return text ? JSON.parse(text) : null;
}

export const api = {
  get: (path, query, options) => json("GET", path, { query, ...options }),
  post: (path, body, options) => json("POST", path, { body, ...options }),
  put: (path, body, options) => json("PUT", path, { body, ...options }),
  patch: (path, body, options) => json("PATCH", path, { body, ...options }),
  delete: (path, options) => json("DELETE", path, options),
  send,
  /** For a download's link or an EventSource. */
  address,
};
