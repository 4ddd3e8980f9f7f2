// Everything that the page itself says. The words are in words/<language>/<area>.json.

import { store } from "./store.js";

const LANGUAGES = ["en", "zh"];
export const language = store(null);

let words = {};
let wanted;

export function browserLanguage() {
  return navigator.languages.map((tag) => tag.slice(0, 2)).find((each) => LANGUAGES.includes(each)) ?? "en";
}

/** The tag for Intl: the browser's own variety of the language, so that a Briton reads "10 March". */
export function locale() {
  if (language.value === "zh") return "zh-CN";
  return navigator.languages.find((tag) => /^en(-[A-Z]{2})?$/.test(tag)) ?? "en";
}

export async function speak(chosen) {
  wanted = chosen;
  if (chosen === language.value) return;
  const loaded = await (await fetch(new URL(`../words/${chosen}.json`, import.meta.url))).json();
  if (wanted !== chosen) return;
  words = loaded;
  document.documentElement.lang = chosen === "zh" ? "zh-Hans" : chosen;
  language.set(chosen);
}

function find(key) {
  return key.split(".").reduce((within, name) => within?.[name], words);
}

export function hasWords(key) {
  return find(key) !== undefined;
}

/** The words for "area.key", with {names} filled in. Words given as {"one", "other"} are chosen by `count`. */
export function t(key, values = {}) {
  const found = find(key);
  if (found === undefined) {
    console.error(`No words for ${key}`);
    return key;
  }
  if (Array.isArray(found)) return found;
  const text = typeof found === "string" ? found : ((values.count === 1 && found.one) || found.other);
  const filled = (name) => (name === "count" ? values.count?.toLocaleString(locale()) : values[name]);
  return text.replace(/\{(\w+)\}/g, (_, name) => filled(name) ?? "");
}
