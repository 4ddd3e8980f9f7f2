// Messages on their way. Each is stored with its id before it is sent, and until its answer has been shown,
// so that the server acts on it once however often it is sent. They go one at a time, in order.

const { account, call } = require("./api.js");

/**
 * @typedef {object} Message
 * @property {string} id
 * @property {string} thread
 * @property {string} text
 * @property {number} written
 * @property {string} [label] What its bubble shows, if not its text.
 * @property {number} [answers] For a button, its turn.
 * @property {string} [file] The name of its file, whose copy is at `pathOf(id)`.
 * @property {string} [refusal] Why the server will not take it.
 */

const LONGEST_PAUSE = 30000;
const LONGEST_WAIT = 365 * 86400;

/** What the chat page hooks into. If `answered` fails, the message is kept. */
const watcher = { changed() {}, async answered(_reply) {} };
/** @type {Promise<void> | null} */
let flushing = null;
let failures = 0;
let timer;

const key = () => `outbox/${account()?.user}`;
const pathOf = (id) => `${wx.env.USER_DATA_PATH}/${id}`;

/** @returns {Message[]} */
function messages() {
  return wx.getStorageSync(key()) || [];
}

function store(all) {
  wx.setStorageSync(key(), all);
  watcher.changed();
}

/** @param {Omit<Message, "id" | "written">} message @param {string} [path] Its file, which WeChat keeps only for a while. */
function send(message, path) {
  const id = `${Date.now().toString(36)}-${Math.random().toString(36).slice(2)}`;
  if (path) wx.getFileSystemManager().copyFileSync(path, pathOf(id));
  store([...messages(), { ...message, id, written: Date.now() }]);
  flush();
}

function remove(id) {
  if (messages().some((each) => each.id === id && each.file)) wx.getFileSystemManager().unlink({ filePath: pathOf(id) });
  store(messages().filter((each) => each.id !== id));
}

function setRefusal(id, refusal) {
  store(messages().map((each) => (each.id === id ? { ...each, refusal } : each)));
}

function retry(id) {
  setRefusal(id, "");
  flush();
}

/** Sends what waits. It never fails: what gets no answer is tried again later. */
function flush() {
  if (!flushing) {
    clearTimeout(timer);
    flushing = deliverAll().finally(() => {
      flushing = null;
      watcher.changed();
    });
    watcher.changed();
  }
  return flushing;
}

async function deliverAll() {
  const next = () => messages().find((each) => !each.refusal);
  for (let message = next(); message; message = next()) {
    try {
      await watcher.answered(await call("POST", "/chat/messages", bodyOf(message)));
      failures = 0;
      remove(message.id);
    } catch (error) {
      if ([0, 429, 503, 504].includes(error.status) || error.code === "http.busy") {
        timer = setTimeout(flush, Math.min(LONGEST_PAUSE, 2000 * 2 ** failures++));
        return;
      }
      setRefusal(message.id, error.message || error.errMsg);
    }
  }
}

/** @param {Message} message */
function bodyOf({ id, thread, text, answers, file, written }) {
  const files = file ? [{ name: file, base64: wx.getFileSystemManager().readFileSync(pathOf(id), "base64") }] : [];
  // Last night's dinner is last night's, whenever it gets through.
  const seconds = Math.round((Date.now() - written) / 1000);
  return { id, thread, text, answers, files, waited: seconds < 60 ? 0 : Math.min(seconds, LONGEST_WAIT) };
}

module.exports = { flush, isSending: () => Boolean(flushing), messages, remove, retry, send, watcher };
