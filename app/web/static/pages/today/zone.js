// A server in a container runs on UTC, and so does its first user until they say where they live.

import { Button, format, h, Notice, preference, t, user, useStore } from "../../kit.js";

const kept = preference("keeps-utc", "");

export function ZoneNotice() {
  const [{ id, timezone, currency }, keptFor] = [user.value, useStore(kept)];
  const isUtc = (zone) => /^(Etc\/)?UTC$/.test(zone);
  if (!isUtc(timezone) || isUtc(format.deviceZone()) || keptFor === id) return null;
  return h(
    Notice,
    { kind: "warning", icon: "clock" },
    h(
      ".stack",
      h("p", t("today.zone.text", { zone: format.deviceZone().replaceAll("_", " "), currency })),
      h(
        ".row.wrap",
        h(Button, { small: true, href: "/settings/profile?zone=device" }, t("today.zone.change")),
        h(Button, { small: true, kind: "quiet", onclick: () => kept.set(id) }, t("today.zone.keep")),
      ),
    ),
  );
}
