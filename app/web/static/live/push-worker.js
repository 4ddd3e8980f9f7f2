// The service worker's part in Web Push: it shows a message, and sends Done or Snooze without opening a page.

addEventListener("push", (event) => event.waitUntil(show(event.data.json())));

addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(event.action ? answer(event.notification.data, event.action) : openPage());
});

// Every push must show something, even while a page is open, or the browser ends the subscription.
function show(message, note) {
  return registration.showNotification(message.title, {
    body: note ? `${message.body}\n${note}` : message.body,
    lang: message.language,
    tag: message.tag,
    renotify: !note,
    requireInteraction: message.actions.length > 0,
    icon: "/static/icons/icon-192.png",
    actions: message.actions,
    data: message,
  });
}

/** If the answer does not arrive, the notification comes back and says so. */
async function answer(message, action) {
  const headers = { "X-Requested-With": "daykeeper", "Content-Type": "application/json" };
  try {
    // Numbers are each user's own, and somebody else may have signed in here since.
    const { id } = await (await fetch("/api/v1/session")).json();
    const sent = id === message.user && (await fetch(`/api/v1/alerts/${message.alert}/${action}`, { method: "POST", headers, body: "{}" }));
    if (sent.ok) return;
  } catch {
    // The server is out of reach.
  }
  await show(message, message.failed);
}

async function openPage() {
  const [open] = await clients.matchAll({ type: "window", includeUncontrolled: true });
  await (open ? open.focus() : clients.openWindow("/"));
}
