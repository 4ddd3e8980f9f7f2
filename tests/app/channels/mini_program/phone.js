// The mini-program's pages in miniprogram-simulate, with the parts of `wx` that they use, on a real server.

const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { JSDOM } = require("jsdom");

const { window } = new JSDOM("<!doctype html><body></body>");
Object.assign(globalThis, { window, document: window.document, Event: window.Event, CustomEvent: window.CustomEvent });
const simulate = require("miniprogram-simulate");

const { PROGRAM, SERVER, WECHAT, FOLDER } = process.env;

/** `network` is "up", "down", or "lossy", where a chat message arrives and its answer does not. */
const phone = { openid: "", language: "en", network: "up", storage: new Map(), dialogues: [], tabs: [], picked: null };

async function post(url, body, headers = {}) {
  const answer = await fetch(url, { method: "POST", body: JSON.stringify(body), headers: { "Content-Type": "application/json", ...headers } });
  assert.ok(answer.ok, `${url}: ${answer.status}`);
  return answer.json();
}

async function request({ url, method, data, header }) {
  assert.ok(url.startsWith(SERVER));
  if (phone.network === "down") throw new Error("request:fail");
  const [address, body] = method === "GET" ? [`${url}?${new URLSearchParams(data)}`] : [url, JSON.stringify(data)];
  const answer = await fetch(address, { method, body, headers: { "Content-Type": "application/json", ...header } });
  const text = await answer.text();
  if (phone.network === "lossy" && url.endsWith("/chat/messages")) throw new Error("request:fail timeout");
  return { statusCode: answer.status, data: text && JSON.parse(text) };
}

globalThis.wx = {
  env: { USER_DATA_PATH: fs.mkdtempSync(path.join(FOLDER, "user-data-")) },
  getAppBaseInfo: () => ({ language: phone.language }),
  getStorageSync: (key) => JSON.parse(phone.storage.get(key) ?? '""'),
  setStorageSync: (key, value) => phone.storage.set(key, JSON.stringify(value)),
  getFileSystemManager: () => ({ copyFileSync: fs.copyFileSync, readFileSync: fs.readFileSync, unlink: ({ filePath }) => fs.unlinkSync(filePath) }),
  request: (options) => void request(options).then(options.success, (error) => options.fail({ errMsg: error.message })),
  login: () => post(`${WECHAT}/phone/login`, { openid: phone.openid }),
  requestSubscribeMessage: ({ tmplIds }) => post(`${WECHAT}/phone/subscribe`, { openid: phone.openid, tmplIds }),
  showActionSheet: async () => ({ tapIndex: phone.picked.endsWith(".png") ? 0 : 1 }),
  chooseMedia: async () => ({ tempFiles: [{ tempFilePath: phone.picked, size: fs.statSync(phone.picked).size }] }),
  chooseMessageFile: async () => ({ tempFiles: [{ name: path.basename(phone.picked), path: phone.picked, size: fs.statSync(phone.picked).size }] }),
  showModal: async ({ content }) => ({ confirm: phone.dialogues.push(content) > 0 }),
  showToast: ({ title }) => phone.dialogues.push(title),
  setTabBarItem: ({ index, text }) => phone.tabs.splice(index, 1, text),
  nextTick: setImmediate,
};

/** The outbox's timers, which end when the program is closed. */
const timers = [];
const { setTimeout: later } = globalThis;
globalThis.setTimeout = (work, ...rest) => {
  const timer = later(work, ...rest);
  if (work.name === "flush") timers.push(timer);
  return timer;
};

async function until(look, what) {
  for (const deadline = Date.now() + 20000; !look(); await simulate.sleep(10)) {
    assert.ok(Date.now() < deadline, `Never saw ${what} in: ${document.body.textContent} ${phone.dialogues}`);
  }
  return look();
}

function close() {
  timers.splice(0).forEach(clearTimeout);
}

/** Starts the program afresh, with nothing but its storage and files, and returns its two tabs. */
function start() {
  close();
  for (const name of Object.keys(require.cache)) if (name.startsWith(PROGRAM)) delete require.cache[name];
  require(path.join(PROGRAM, "config.js")).server = SERVER;
  return { chat: tab("chat"), today: tab("today") };
}

function tab(name) {
  const page = simulate.render(simulate.load(path.join(PROGRAM, "pages", name, name), { rootPath: PROGRAM, compiler: "official" }));
  const frame = Object.assign(document.createElement("div"), { id: name });
  page.attach(frame);
  const text = () => frame.textContent;
  const button = (label) => page.querySelectorAll(".button").findLast((each) => each.dom.textContent.trim() === label);
  const self = {
    text,
    button,
    async show() {
      document.body.replaceChildren(frame);
      await page.instance.onShow();
    },
    sees: (pattern) => until(() => pattern.test(text()), pattern),
    async tap(label) {
      (await until(() => button(label), label)).dispatchEvent("tap");
      await simulate.sleep(0);
    },
    async type(field, value) {
      page.querySelectorAll(field).at(-1).dispatchEvent("input", { detail: { value } });
      await simulate.sleep(0);
    },
    async say(value) {
      await self.type(".draft", value);
      await self.tap(page.data.words.send);
      await self.settled();
    },
    settled: () => until(() => !page.data.sending, "the outbox at rest"),
  };
  return self;
}

module.exports = { close, phone, post, start, until };
