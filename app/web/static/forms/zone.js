// Changing the time zone. A server in a container runs on UTC, and so does its owner until they say where they live.

import { api, Button, format, h, Notice, openSheet, preference, refreshUser, t, useLoad, user, useStore } from "../kit.js";
import { write } from "./writing.js";

const kept = preference("keeps-utc", "");

/** Offers this device's zone and its currency to a user who is on UTC. */
export function ZoneNotice() {
  const [{ id, timezone, currency }, keptFor] = [useStore(user) ?? {}, useStore(kept)];
  const asks = isUtc(timezone) && !isUtc(format.deviceZone()) && keptFor !== id;
  const place = useLoad(asks ? "/profile/suggestion" : null, { timezone: format.deviceZone() }, { live: false }).data;
  if (!asks || !place || isUtc(place.timezone)) return null;
  const zone = place.timezone.replaceAll("_", " ");
  const accept = async () => afterProfileChange(await write(api.patch("/profile", place)));
  return h(
    Notice,
    { kind: "warning", icon: "clock" },
    h(
      ".stack",
      h("p", t("forms.zone.text", { zone, currency })),
      h(
        ".row.wrap",
        h(Button, { small: true, onclick: accept }, t("forms.zone.use", { zone, currency: place.currency })),
        h(Button, { small: true, kind: "quiet", href: "/settings/profile" }, t("forms.zone.choose")),
        h(Button, { small: true, kind: "quiet", onclick: () => kept.set(id) }, t("forms.zone.keep")),
      ),
    ),
  );
}

/** Takes the answer to `PATCH /profile`. Unless the user chooses their clock times, reminders keep their moments. */
export async function afterProfileChange({ reminders_left_behind }) {
  await refreshUser();
  if (!reminders_left_behind) return;
  const keep = await openSheet({ title: t("forms.zone.reminders") }, (close) => [
    h("p", t("forms.zone.reminders_text")),
    h(
      ".actions",
      h(Button, { onclick: () => close("moment") }, t("forms.zone.moment")),
      h(Button, { kind: "primary", onclick: () => close("clock") }, t("forms.zone.clock")),
    ),
  ]);
  if (keep === "clock") await write(api.post("/tools/schedule_rezone", { keep }));
}

function isUtc(zone) {
  return /^(Etc\/)?UTC$/.test(zone);
}
