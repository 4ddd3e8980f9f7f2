import { Badge, Empty, format, h, Item, List, loaded, More, Search, setQuery, t, usePaged, useSettled } from "../../kit.js";

export function NoteList({ query }) {
  const q = useSettled(query.q ?? "");
  const notes = usePaged("/notes", { q });
  const empty = q
    ? h(Empty, { icon: "search", title: t("notes.nothing_found", { q }) })
    : h(Empty, { icon: "notes", title: t("notes.empty"), text: t("notes.empty_text"), examples: t("notes.examples") });
  return h(
    ".stack",
    h(Search, { label: t("notes.search"), value: query.q, maxlength: 200, onInput: (typed) => setQuery({ q: typed }) }),
    loaded(notes, (all) => (all.length ? h(List, all.map((note) => h(NoteItem, { key: note.id, note }))) : empty)),
    h(More, { of: notes }),
  );
}

/** `isPinned` links to the version that is shown, and not to whichever is the latest. */
export function NoteItem({ note, isPinned }) {
  return h(Item, {
    href: `/notes/${note.id}${isPinned ? `?version=${note.version}` : ""}`,
    title: h("span.note-title", note.title, h(Finality, { note })),
    detail: [
      note.excerpt && h("span.note-excerpt", note.excerpt),
      [`#${note.id}`, t("notes.version", { number: note.version }), format.ago(note.changed_at)].join(" · "),
    ],
  });
}

export function Finality({ note, version = note.version }) {
  if (!note.final_version) return null;
  if (note.final_version === version) return h(Badge, { kind: "good" }, t("notes.final"));
  return h(Badge, t("notes.final_other", { number: note.final_version }));
}
