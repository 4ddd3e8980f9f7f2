// One note: a version's text or its changes, what can be done with it, and its other versions.

import { write } from "../../forms/writing.js";
import { api, Badge, Button, format, h, Item, List, loaded, Markdown, navigate, Notice, Page, queryString } from "../../kit.js";
import { Section, Segmented, setQuery, t, useLoad, user, useStore } from "../../kit.js";
import { fix, review } from "./assisting.js";
import { Diff } from "./diff.js";
import { Finality } from "./list.js";

export function Reading({ note, showsChanges }) {
  const [path, { revision, shown_version: version }] = [`/notes/${note.id}`, note];
  const isLatest = version === note.version;
  const views = ["text", "changes"].map((value) => ({ value, label: t(`notes.${value}`) }));

  async function restore() {
    if (await write(api.post(`${path}/restore`, { version }, { revision }))) navigate(path, { replace: true });
  }
  async function remove() {
    if (await write(api.delete(path, { revision }))) navigate("/notes", { replace: true });
  }

  return h(
    Page,
    {
      title: note.title,
      subtitle: h("span.note-title", `#${note.id} · ${t("notes.version", { number: version })}`, h(Finality, { note, version })),
      back: "/notes",
      class: "note-page",
      actions: isLatest
        ? h(Button, { kind: "primary", icon: "edit", href: `${path}/edit` }, t("common.edit"))
        : h(Button, { kind: "primary", icon: "history", onclick: restore }, t("notes.restore")),
    },
    h(
      ".stack",
      !isLatest && h(Notice, t("notes.earlier"), " ", h("a", { href: path }, t("notes.to_latest"))),
      h(
        ".row",
        h(Segmented, {
          label: t("notes.show"),
          options: views,
          value: showsChanges ? "changes" : "text",
          onChange: (chosen) => setQuery({ show: chosen === "changes" ? chosen : null }),
        }),
        h(".grow"),
        h(Button, { kind: "quiet", icon: "download", label: t("common.download"), href: api.address(`${path}/download`, { version }), download: "" }),
        h(Button, { kind: "quiet", icon: "trash", label: t("notes.delete"), onclick: remove }),
      ),
      showsChanges ? h(Changes, { path, version }) : h("article.panel.note-text", h(Markdown, { tree: note.tree })),
      isLatest && h(Abilities, { note, path }),
    ),
    h(Versions, { note, path, showsChanges }),
  );
}

function Changes({ path, version }) {
  return loaded(useLoad(`${path}/diff`, { after: version }), ({ lines }) => h(Diff, { lines }));
}

function Abilities({ note, path }) {
  const [{ has_model: hasModel }, { revision }] = [useStore(user), note];
  const button = (name, icon, onclick) => h(Button, { small: true, icon, onclick }, t(`notes.${name}.action`));
  return h(
    ".row.wrap",
    hasModel && button("review", "eye", () => review(note)),
    hasModel && button("fix", "sparkle", () => void fix(note)),
    note.final_version !== note.version && button("finalise", "check", () => write(api.post(`${path}/finalise`, {}, { revision }))),
    hasModel && note.final_version && button("facts", "memory", () => write(api.post(`${path}/facts`))),
  );
}

function Versions({ note, path, showsChanges }) {
  const item = (each) =>
    h(Item, {
      key: each.number,
      href: path + queryString({ version: each.number === note.version ? null : each.number, show: showsChanges ? "changes" : null }),
      "aria-current": each.number === note.shown_version ? "true" : null,
      title: t("notes.version", { number: each.number }),
      detail: describe(each),
      end: each.number === note.final_version && h(Badge, { kind: "good" }, t("notes.final")),
    });
  return h(Section, { title: t("notes.versions") }, h(List, { class: "note-versions" }, note.versions.toReversed().map(item)));
}

export function describe({ made_at: madeAt, author, characters }) {
  return [format.dateTime(madeAt), t(`notes.by.${author}`), t("notes.characters", { count: characters })].join(" · ");
}
