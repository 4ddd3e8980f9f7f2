import { api, Button, CopyButton, Failed, h, Loading, Notice, t, toast, useEffect, useState } from "../../kit.js";

const LIFETIME = 5 * 60_000;
const LOOK_EVERY = 2000;

const sessionIds = async () => (await api.get("/account/sessions", { limit: 200 })).items.map((each) => each.id);

/** A QR code that signs one device in. It closes once one has. */
export function PhoneLink({ close }) {
  const [{ link, known, error, isOver }, setState] = useState({});

  async function make() {
    try {
      setState({ known: await sessionIds(), link: await api.post("/account/phone-link", undefined, { quiet: true }) });
    } catch (failure) {
      setState({ error: failure });
    }
  }

  async function look() {
    if ((await sessionIds().catch(() => known)).every((id) => known.includes(id))) return;
    toast(t("settings.devices.joined"));
    close();
  }

  useEffect(() => void make(), []);
  useEffect(() => {
    if (!link) return;
    const timers = [setInterval(look, LOOK_EVERY), setTimeout(setState, LIFETIME, { isOver: true })];
    return () => timers.forEach(clearTimeout);
  }, [link]);

  if (error) return h(Failed, { error, retry: make });
  if (isOver) return [h("p", t("settings.devices.expired")), h(".actions", h(Button, { icon: "refresh", onclick: make }, t("settings.devices.new_code")))];
  if (!link) return h(Loading);
  return [
    link.is_local
      ? [h(Notice, { kind: "warning" }, t("settings.devices.local")), h("code.settings-secret", "daykeeper serve --host 0.0.0.0")]
      : [h("img.settings-qr", { src: link.qr, alt: t("settings.devices.code") }), h("p.muted", t("settings.devices.scan"))],
    h(".actions", h(CopyButton, { text: link.url }, t("settings.devices.copy"))),
  ];
}
