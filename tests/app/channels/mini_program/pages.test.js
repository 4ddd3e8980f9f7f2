// Run by test_mini_program.py, which starts the server and WeChat's stand-in.

const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { after, test } = require("node:test");
const compiler = require("miniprogram-compiler");
const { close, phone, post, start, until } = require("./phone.js");

const { PROGRAM, SERVER, FOLDER, GUESSED } = process.env;
const { ann, mei } = JSON.parse(process.env.PEOPLE);

const as = ({ token }) => ({ Authorization: `Bearer ${token}` });
const elsewhere = (person, route, body) => post(`${SERVER}/api/v1${route}`, body, as(person));

async function amounts(person) {
  const { items } = await (await fetch(`${SERVER}/api/v1/ledger/entries`, { headers: as(person) })).json();
  return items.map((each) => each.amount).sort();
}

after(close);

test("every template and style sheet compiles", () => {
  assert.match(compiler.wxmlToJs(PROGRAM), /pages\/today\/today\.wxml/);
  assert.match(compiler.wxssToJs(PROGRAM), /pages\/chat\/chat\.wxss/);
});

test("Ann binds, books, undoes, answers an offer and a proposal, and loses an answer", async () => {
  phone.openid = "openid-ann";
  let { chat } = start();
  await chat.show();
  await chat.type(".code", "22222-33333");
  await chat.tap("Bind");
  await until(() => /wrong, used or expired/.test(phone.dialogues.at(-1)), "a refusal");
  await chat.type(".code", `/bind ${ann.code}`);
  await chat.tap("Bind");
  await chat.sees(/Try “lunch/);

  await chat.say("lunch 12.50");
  assert.deepEqual(await amounts(ann), ["12.50"]);
  await chat.tap("Undo");
  await chat.sees(/Undone/);
  assert.deepEqual([await amounts(ann), chat.button("Undo")], [[], undefined]);

  await chat.say(GUESSED);
  await chat.say("coffee 4");
  assert.deepEqual(await amounts(ann), ["4.00"]);
  await chat.tap("Yes");
  await chat.sees(/Confirmed/);
  await chat.settled();
  assert.deepEqual([(await amounts(ann)).length, chat.button("Yes")], [2, undefined]);

  await chat.say("delete all of today's expenses");
  assert.equal((await amounts(ann)).length, 2);
  await chat.tap("Confirm");
  await chat.settled();
  assert.deepEqual(await amounts(ann), []);

  phone.network = "lossy";
  await chat.say("taxi 35");
  await chat.sees(/No answer yet/);
  await chat.tap("Try again");
  await chat.settled();
  assert.deepEqual(await amounts(ann), ["35.00"]);

  // She opens it again with no signal, and writes one more.
  phone.network = "down";
  ({ chat } = start());
  await chat.show();
  await chat.say("dinner 60");
  assert.match(chat.text(), /can't be reached.*taxi 35.*dinner 60/s);
  phone.network = "up";
  phone.storage.set("account", JSON.stringify({ ...wx.getStorageSync("account"), token: "expired" }));
  await chat.show();
  assert.deepEqual(await amounts(ann), ["35.00", "60.00"]);
  assert.equal(chat.text().match(/taxi 35/g).length, 1);
  assert.doesNotMatch(chat.text(), /No answer yet|can't be reached/);

  phone.picked = path.join(FOLDER, "receipt.png");
  await chat.tap("+");
  await chat.sees(/Which day/);
  await chat.say("today");
  assert.deepEqual(await amounts(ann), ["35.00", "60.00", "8.64"]);
  assert.deepEqual(fs.readdirSync(wx.env.USER_DATA_PATH), []);

  await chat.say("start a new conversation");
  await chat.say("tea 3");
  assert.match(chat.text(), /^\s*tea 3/);
});

test("Mei sends a bill, allows a notification, sees what changed elsewhere, and unbinds", async () => {
  Object.assign(phone, { openid: "openid-mei", language: "zh_CN", storage: new Map() });
  const { chat, today } = start();
  await chat.show();
  await chat.type(".code", mei.code);
  await chat.tap("绑定");
  await chat.sees(/试试/);
  assert.deepEqual(phone.tabs, ["对话", "今天"]);

  phone.picked = path.join(FOLDER, "账单.csv");
  await chat.tap("+");
  await chat.sees(/账单\.csv/);
  await chat.settled();
  assert.deepEqual(await amounts(mei), ["18.00", "42.00"]);

  assert.equal(chat.button("允许一次"), undefined);
  await chat.say("明早8点提醒我交房租");
  await chat.sees(/次数已用完/);
  await chat.tap("允许一次");
  await until(() => !chat.button("允许一次"), "the request gone");

  await elsewhere(mei, "/ledger/entries", { amount: "28", note: "午饭", category: "food" });
  await elsewhere(mei, "/reminders", { text: "买牛奶" });
  await today.show();
  assert.match(today.text(), /还剩 1 次.*待办.*买牛奶.*交房租.*08:00.*28\.00\s*CNY.*餐饮/s);
  await today.tap("完成");
  await today.tap("撤销");
  await until(() => !today.button("撤销"), "the receipt gone");
  await today.sees(/还剩 1 次，待发提醒有 1 条.*买牛奶.*交房租/s);

  await chat.show();
  await chat.say("购物清单：大米、青柠");
  await today.show();
  await today.type(".new-item", "肥皂，鸡蛋");
  await today.tap("添加");
  await today.sees(/购物.*大米.*青柠.*肥皂.*鸡蛋/s);
  await today.tap("清空");
  await until(() => /大米.*鸡蛋/s.test(phone.dialogues.at(-1)) && !/添加.*添加/s.test(today.text()), "the list gone");
  assert.match(today.text(), /待办.*买牛奶/s);

  await today.tap("解绑");
  await today.sees(/绑定这个微信/);
  await chat.show();
  assert.doesNotMatch(chat.text(), /交房租/);
});
