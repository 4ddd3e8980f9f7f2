// Messages on their way. Each keeps its id however often it is sent, so the server acts on it once.
// A thread's messages go one at a time, in order, and go on while another page is open, or once a closed app is opened.

import { pause } from "../../core/api.js";
import { eventsOf } from "../../core/events.js";
import { onNewUser } from "../../core/session.js";
import { unsent } from "../../core/unsent.js";
import { api, ApiError, changed, messageOf, navigate, newId, online, route, store, t, toast, user } from "../../kit.js";

const SILENCE = 25_000;
const LONGEST_PAUSE = 8000;
const LONGEST_WAIT = 365 * 86_400;

/**
 * {thread, id, text, files, answers, settles, bases, owner, written, state}. A message is "queued", then "sent" (with `progress`) or "retrying",
 * and at last "answered" (with its `turn`) or "refused" (with an `error`).
 */
export const outbox = store([]);
let lastWritten = 0;

export function isUnderWay({ state }) {
  return state !== "answered" && state !== "refused";
}

export function send(thread, { id = newId(), text = "", files = [], answers, settles, bases }) {
  lastWritten = Math.max(lastWritten + 1, Date.now());
  const message = { thread, id, text, files, answers, settles, bases, owner: user.value.id, written: lastWritten, state: "queued" };
  unsent.put({ ...message, state: "retrying" });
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
  unsent.remove(id);
  outbox.set((all) => all.filter((each) => each.id !== id));
}

function update(id, changes) {
  if (changes.state === "answered") unsent.remove(id);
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
async function deliver(message) {
  const { thread, id, text, files, answers, bases, written, state } = message;
  // Another tab may have sent it, or taken it back.
  if (message.restored && !(await unsent.has(id))) {
    discard(id);
    return true;
  }
  const attempt = new AbortController();
  attempts.set(id, attempt);
  if (state === "queued") update(id, { state: "sent" });
  try {
    const body = { thread, id, text, files, answers, knowledge_bases: bases, waited: secondsSince(written) };
    const response = await api.send("POST", "/chat/stream", { body, signal: attempt.signal, retry: false, quiet: true });
    for await (const [name, data] of eventsOf(response, SILENCE)) {
      if (name === "error") throw new ApiError(data.status, data.error);
      update(id, name === "turn" ? { state: "answered", turn: data } : { state: "sent", progress: data });
    }
  } catch (error) {
    if (!attempt.signal.aborted && !isPassing(error)) refuse(message, messageOf(error));
  }
  attempts.delete(id);
  const settled = !outbox.value.some((each) => each.id === id && isUnderWay(each));
  if (settled) changed();
  else update(id, { state: "retrying" });
  return settled;
}

/** Last night's dinner is last night's, whenever it gets through. */
function secondsSince(written) {
  const seconds = Math.round((Date.now() - written) / 1000);
  return seconds < 60 ? 0 : Math.min(seconds, LONGEST_WAIT);
}

function refuse(message, error) {
  const { id, thread } = message;
  if (!outbox.value.some((each) => each.id === id && isUnderWay(each))) return;
  update(id, { state: "refused", error });
  unsent.put({ ...message, state: "refused", error });
  const show = { label: t("chat.show_message"), run: () => navigate(`/chat/${encodeURIComponent(thread)}`) };
  if (route.value.parts[0] !== thread) toast(t("chat.not_sent", { error }), { kind: "error", actions: [show], seconds: Infinity });
}

function isPassing(error) {
  return [0, 429, 502, 503, 504].includes(error.status) || error.code === "http.busy";
}

async function backOnlineOr(milliseconds) {
  let unwatch;
  await Promise.race([pause(milliseconds), new Promise((resolve) => (unwatch = online.watch((up) => up && resolve())))]);
  unwatch();
}

/** Takes up what the user left unsent, and drops what anybody else did. */
async function restore() {
  const owner = user.value?.id;
  outbox.set([]);
  const kept = await unsent.all();
  for (const each of kept) if (each.owner !== owner) unsent.remove(each.id);
  const own = kept.filter((each) => each.owner === owner).sort((a, b) => a.written - b.written);
  outbox.set((all) => [...own.map((each) => ({ ...each, restored: true })), ...all]);
  own.forEach((each) => deliverAll(each.thread));
}

onNewUser(restore);
await restore();
