// Between Daykeeper and other calendars: a feed that they follow, and .ics files in and out.

import { bodyOf, FilePicker } from "../../forms/picker.js";
import { write } from "../../forms/writing.js";
import { api, Button, confirm, CopyButton, format, h, loaded, Notice, Section, t, toast, useLoad, useState } from "../../kit.js";
import { Sources } from "./sources.js";

export function Sharing() {
  async function onFiles([file]) {
    const [body, query] = [bodyOf(file), { name: file.name }];
    const preview = await api.post("/imports/preview", body, { query, quiet: true });
    if (preview.format !== "calendar") return toast(t("calendar.import.not_calendar", { name: file.name }), { kind: "error" });
    await write(api.post("/imports", body, { query }));
  }

  const download = h(Button, { kind: "quiet", small: true, icon: "download", href: api.address("/calendar/export"), download: true }, t("calendar.export"));
  return h(
    ".columns",
    h(Section, { title: t("calendar.feed.title") }, loaded(useLoad("/calendar/feed"), (feed) => h(Feed, feed))),
    h(
      Section,
      { title: t("calendar.import.title"), actions: download },
      h(FilePicker, { label: t("calendar.import.choose"), hint: t("calendar.import.hint"), accept: ".ics,text/calendar", onFiles }),
    ),
    h(Sources),
  );
}

function Feed({ since }) {
  const [url, setUrl] = useState(null);
  const agrees = (action) => confirm({ title: action, text: t("calendar.feed.ends"), action, danger: true });

  async function open() {
    if (!since || (await agrees(t("calendar.feed.renew")))) setUrl((await api.post("/calendar/feed")).url);
  }

  async function revoke() {
    if (!(await agrees(t("calendar.feed.revoke")))) return;
    await api.delete("/calendar/feed");
    setUrl(null);
  }

  return h(
    ".panel.stack",
    h("p", t("calendar.feed.text")),
    since &&
      url && [
        h(".row", h("input", { readonly: true, value: url, "aria-label": t("calendar.feed.address"), onfocus: (event) => event.target.select() }), h(CopyButton, { text: url })),
        h(Notice, { kind: "warning", icon: "lock" }, t("calendar.feed.once")),
      ],
    since && !url && h(Notice, { kind: "good" }, t("calendar.feed.since", { day: format.date(since) })),
    h(
      ".actions",
      since && h(Button, { kind: "danger", onclick: revoke }, t("calendar.feed.revoke")),
      since && url
        ? h(Button, { kind: "primary", href: url.replace(/^https?/, "webcal") }, t("calendar.feed.subscribe"))
        : h(Button, { kind: since ? null : "primary", icon: "link", onclick: open }, t(since ? "calendar.feed.renew" : "calendar.feed.open")),
    ),
  );
}
