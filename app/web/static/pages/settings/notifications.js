import { api, Button, h, loaded, Notice, Section, t, toast, useLoad, useState } from "../../kit.js";
import { obstacle, turnOff, turnOn } from "../../live/push.js";
import { Toggle } from "./toggle.js";

export default function Notifications() {
  const push = useLoad("/push");
  // Counting tries draws the switch afresh after one that left it off.
  const [{ failure, tries }, setTried] = useState({ tries: 0 });
  const blocked = obstacle();

  async function save(wanted) {
    const why = await (wanted ? turnOn(push.data) : turnOff());
    setTried({ failure: why, tries: tries + Boolean(why) });
  }

  async function test() {
    await api.post("/push/test");
    toast(t("live.push.testing"));
  }

  const panel = ({ endpoint }) =>
    h(
      ".panel.stack",
      h(Toggle, { key: tries, label: t("live.push.switch"), hint: t("live.push.hint"), checked: Boolean(endpoint), disabled: Boolean(blocked) && !endpoint, save }),
      (blocked || failure) && h(Notice, { kind: "warning" }, t(`live.push.obstacles.${blocked ?? failure}`)),
      endpoint && h(".row", h(Button, { small: true, icon: "bell", onclick: test }, t("live.push.test"))),
    );
  return h(
    Section,
    { title: t("live.push.this_device") },
    loaded(push, panel),
    h("p.muted.small", t("live.push.more"), " ", h("a", { href: "/settings/destinations" }, t("live.push.destinations"))),
  );
}
