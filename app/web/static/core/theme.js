// Light or dark: "system" follows the device.

import { preference } from "./store.js";

export const theme = preference("theme", "system");

function apply() {
  document.documentElement.dataset.theme = theme.value;
  for (const meta of document.querySelectorAll('meta[name="theme-color"]')) {
    const { scheme } = meta.dataset;
    meta.media = theme.value === "system" ? `(prefers-color-scheme: ${scheme})` : theme.value === scheme ? "all" : "not all";
  }
}

theme.watch(apply);
apply();
