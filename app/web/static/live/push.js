// This browser's Web Push subscription. The server ties it to the session, so it is made again after a new sign-in.

import { api, preference, user } from "../kit.js";

/** Who turned it on here, and in which session, as JSON. */
const turnedOn = preference("push", "{}");

/** Why this browser cannot be pushed to, as the name of some words; or null. */
export function obstacle() {
  if (!isSecureContext) return "insecure";
  if (!(navigator.serviceWorker && window.PushManager && window.Notification)) {
    return navigator.standalone === false ? "not_installed" : "unsupported"; // Only Safari on iOS has `standalone`.
  }
  return Notification.permission === "denied" ? "denied" : null;
}

async function subscription() {
  return (await navigator.serviceWorker?.getRegistration())?.pushManager?.getSubscription();
}

/** `state` is what GET /push gave. Returns null, or the name of the words that say why it is still off. */
export async function turnOn(state) {
  if ((await Notification.requestPermission()) !== "granted") return "denied";
  const made = await subscribe(state.public_key).catch(() => null);
  if (!made) return "no_service";
  await api.put("/push", made.toJSON());
  turnedOn.set(JSON.stringify({ user: user.value.id, session: state.session }));
  return null;
}

async function subscribe(key) {
  if (!(await navigator.serviceWorker.getRegistration())) return null;
  const { pushManager } = await navigator.serviceWorker.ready;
  await (await subscription())?.unsubscribe(); // It may have expired, or be for another server's key.
  return pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key });
}

export async function turnOff() {
  await api.delete("/push");
  turnedOn.set("{}");
  await (await subscription())?.unsubscribe();
}

/** At each start: follows a new session, or a subscription that the browser replaced, without asking again. */
export async function renew() {
  const before = JSON.parse(turnedOn.value);
  if (before.user !== user.value.id || obstacle() || Notification.permission !== "granted") return;
  const [state, own] = [await api.get("/push"), await subscription()];
  // With the same session and nothing on the server, it was removed on purpose or has expired.
  if (state.session !== before.session || (state.endpoint ? state.endpoint !== own?.endpoint : !own)) await turnOn(state);
}

/** Takes these alerts' notifications off the device's screen. */
export async function closeNotifications(alerts) {
  const worker = alerts.length && (await navigator.serviceWorker?.getRegistration().catch(() => null));
  for (const each of (await worker?.getNotifications?.()) || []) if (alerts.includes(each.data?.alert)) each.close();
}
