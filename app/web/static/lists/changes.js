// A change to a list shows at once and is sent when it can be. Its key stays the same, so the server makes it once.

import { kept } from "../core/kept.js";
import { undo } from "../forms/writing.js";
import { ApiError, api, newId, t, toast, user } from "../kit.js";

const PATIENCE = 15_000;
const RETRY = 10_000;

/**
 * @typedef {object} Change
 * @property {string} key
 * @property {"add" | "tick" | "edit" | "remove"} kind
 * @property {number | string} item Its number, or until it has one the key of the change that adds it.
 * @property {Record<string, any>} values
 * @property {boolean} [sent] It stays in the queue until the lists have been loaded with it in them.
 */

/** By the key that added it, an item's number, which may come while its sheet is open. */
const numbers = new Map();

const update = (next) => kept.set((old) => old && { ...old, ...next(old) });

/** @param {Change["kind"]} kind */
export function queue(kind, item, values = {}) {
  const key = newId();
  update(({ changes }) => ({ changes: [...changes, { key, kind, item: numbers.get(item) ?? item ?? key, values }] }));
  sync();
}

/** The items as they will be once the changes have been made. */
export function withChanges({ items = [], changes }) {
  let shown = items;
  for (const { kind, item, values, sent } of changes) {
    const changed = (next) => shown.map((each) => (each.id === item ? { ...each, ...next, waits: !sent } : each));
    const isSame = (each) => each.id === item || (!each.done && each.list_name === values.list_name && each.text.toLowerCase() === values.text.toLowerCase());
    if (kind === "add") shown = shown.some(isSame) ? shown : [...shown, { id: item, priority: "normal", ...values, waits: !sent }];
    else if (kind === "remove") shown = shown.filter((each) => each.id !== item);
    else if (kind === "tick") shown = changed({ done: values.done });
    else shown = changed({ ...values, ...(values.due === "" && { detail: "" }) });
  }
  return shown;
}

let running = null;
let isWanted = false;
let timer;

/** Sends the changes in order, and then loads the lists. */
export function sync() {
  isWanted = true;
  running ??= catchUp().finally(() => {
    running = null;
  });
  return running;
}

async function catchUp() {
  clearTimeout(timer);
  const next = () => kept.value?.changes.find((each) => !each.sent);
  try {
    while (isWanted && user.value) {
      isWanted = false;
      const owner = user.value.id;
      const isOwn = () => kept.value?.owner === owner;
      while (isOwn() && next()) await send(next());
      if (!isOwn()) return;
      const sent = new Set(kept.value.changes.filter((each) => each.sent).map((each) => each.key));
      const lists = await api.get("/lists", {}, briefly());
      if (isOwn()) update(({ changes }) => ({ ...lists, changes: changes.filter((each) => !sent.has(each.key)) }));
    }
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    timer = setTimeout(sync, RETRY);
  }
}

const briefly = () => ({ retry: false, signal: AbortSignal.timeout(PATIENCE) });

/** @param {Change} change */
async function send(change) {
  const { key, kind, item, values } = change;
  try {
    const answer = await request(change);
    const id = kind === "add" ? answer.item?.id : undefined;
    if (id) numbers.set(item, id);
    const settled = (each) => ({ ...each, sent: each.sent || each.key === key, item: id && each.item === item ? id : each.item });
    update(({ changes }) => ({ changes: changes.map(settled) }));
    if (kind === "remove") toast(answer.receipt, { undo: () => undo(answer.change_id) });
  } catch (error) {
    if (![400, 403, 404, 409, 413, 422].includes(error.status)) throw error;
    update(({ changes }) => ({ changes: changes.filter((each) => each.key !== key && (kind !== "add" || each.item !== item)) }));
    // An item that was deleted elsewhere needs no tick.
    if (error.status !== 404) toast([values.text, t("lists.not_saved", { error: error.message })].filter(Boolean).join("\n"), { kind: "error", seconds: Infinity });
  }
}

/** @param {Change} change */
function request({ key, kind, item, values }) {
  const options = { key, ...briefly() };
  if (kind === "add") return api.post("/lists/items", values, options);
  if (kind === "remove") return api.delete(`/reminders/${item}`, options);
  if (kind === "tick" && values.done) return api.post(`/reminders/${item}/done`, undefined, options);
  const emptied = { ...(values.due === "" && { due: "none" }), ...(values.list_name === "" && { list_name: "to-do" }) };
  return api.patch(`/lists/items/${item}`, kind === "tick" ? { reopen: true } : { ...values, ...emptied }, options);
}
