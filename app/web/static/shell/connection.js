// Says so while the server cannot be reached, and notices when it comes back, perhaps as a newer version.

import { online } from "../core/api.js";
import { h } from "../core/dom.js";
import { useEffect, useEvent, useState } from "../core/hooks.js";
import { user } from "../core/session.js";
import { useStore } from "../core/store.js";
import { t } from "../core/words.js";
import { Icon } from "../ui/icon.js";

const RETRY = 3000;

/** Whether the server has other files than those running here; null if it cannot be reached. */
async function isOutdated() {
  const response = await fetch("/static/version", { cache: "no-store" }).catch(() => null);
  return response?.ok ? (await response.text()) !== document.documentElement.dataset.version : null;
}

export async function reloadIfOutdated() {
  const outdated = await isOutdated();
  if (outdated) location.reload();
  return outdated;
}

export function Connection() {
  const reached = useStore(online);
  const [outdated, setOutdated] = useState(false);

  async function check() {
    const found = await isOutdated();
    online.set(found !== null);
    setOutdated(Boolean(found));
  }
  useEvent(window, "offline", () => online.set(false));
  useEvent(window, "online", check);
  useEvent(document, "visibilitychange", () => document.hidden || check());
  useEffect(() => {
    if (reached) return;
    const timer = setInterval(() => document.hidden || check(), RETRY);
    return () => clearInterval(timer);
  }, [reached]);

  // Reloading is left to the user, who may be in the middle of a form.
  const update = h("button.connection-note", { onclick: () => location.reload() }, h(Icon, { name: "refresh" }), t("shell.outdated"));
  const offline = user.value !== undefined && h("p.connection-note", h(Icon, { name: "offline" }), t("shell.offline"));
  return h(".connection", { role: "status" }, reached ? outdated && update : offline);
}
