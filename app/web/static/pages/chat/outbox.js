// Messages on their way. Each keeps its id however often it is sent, so the server acts on it once.
// A thread's messages go one at a time, in order, and go on while another page is open.

import { pause } from "../../core/api.js";
import { eventsOf } from "../../core/events.js";
import { api, ApiError, changed, messageOf, newId, online } from "../../kit.js";
import { tabStore } from "./tab.js";

const SILENCE = 25_000;
const LONGEST_PAUSE = 8000;

/**
 * {thread, id, text, files, answers, settles, bases, state}. A message is "queued", then "sent" (with `progress`) or "retrying",
 * and at last "answered" (with its `turn`) or "refused" (with an `error`).
 */
export const outbox = tabStore("outbox", [], (all) =>
  all.filter((each) => isUnderWay(each) && !each.files.length).map((each) => ({ ...each, state: "retrying", progress: null })),
);

export function isUnderWay({ state }) {
  return state !== "answered" && state !== "refused";
}

export function send(thread, { id = newId(), text = "", files = [], answers, settles, bases }) {
  const message = { thread, id, text, files, answers, settles, bases, state: "queued" };
  outbox.set((all) => [...all.filter((each) => each.id !== id), message]);
  deliverAll(thread);
}

/** A message that has never been sent is just taken back. Otherwise the server says what it had done. */
export async function stop({ thread, id, text, state }) {
  if (state === "queued") return discard(id);
  update(id, { state: "answered", turn: await api.post("/chat/stop", { thread, id, text }) });
  attempts.get(id)?.abort();
}

export function discard(id) {
  outbox.set((all) => all.filter((each) => each.id !== id));
}

function update(id, changes) {
  const isOpen = (each) => each.id === id && each.state !== "answered";
  outbox.set((all) => all.map((each) => (isOpen(each) ? { ...each, ...changes } : each)));
}

const delivering = new Set();
const attempts = new Map();

async function deliverAll(thread) {
  if (delivering.has(thread)) return;
  delivering.add(thread);
  const next = () => outbox.value.find((each) => each.thread === thread && isUnderWay(each));
  for (let failures = 0; next(); ) {
    failures = (await deliver(next())) ? 0 : failures + 1;
    if (failures) await backOnlineOr(Math.min(LONGEST_PAUSE, 250 * 2 ** failures));
  }
  delivering.delete(thread);
}

/** Whether the message is settled. If not, the server may or may not have it, and it must be sent again. */
async function deliver({ thread, id, text, files, answers, bases, state }) {
  const attempt = new AbortController();
  attempts.set(id, attempt);
  if (state === "queued") update(id, { state: "sent" });
  try {
    const body = { thread, id, text, files, answers, knowledge_bases: bases };
    const response = await api.send("POST", "/chat/stream", { body, signal: attempt.signal, retry: false, quiet: true });
    for await (const [name, data] of eventsOf(response, SILENCE)) {
      if (name === "error") throw new ApiError(data.status, data.error);
      update(id, name === "turn" ? { state: "answered", turn: data } : { state: "sent", progress: data });
    }
  } catch (error) {
    if (!attempt.signal.aborted && !isPassing(error)) update(id, { state: "refused", error: messageOf(error) });
  }
  attempts.delete(id);
  const settled = !outbox.value.some((each) => each.id === id && isUnderWay(each));
  if (settled) changed();
  else update(id, { state: "retrying" });
  return settled;
}

function isPassing(error) {
  return [0, 429, 502, 503, 504].includes(error.status) || error.code === "http.busy";
}

async function backOnlineOr(milliseconds) {
  let unwatch;
  await Promise.race([pause(milliseconds), new Promise((resolve) => (unwatch = online.watch((up) => up && resolve())))]);
  unwatch();
}

outbox.value.forEach((each) => deliverAll(each.thread));
