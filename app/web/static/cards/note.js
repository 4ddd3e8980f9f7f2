// One note: a link to it, and its text, a diff, a review's findings or its versions where the tool gave those.

import { h, Item, List, Markdown, t, useLoad } from "../kit.js";
import { Diff } from "../pages/notes/diff.js";
import { Findings } from "../pages/notes/findings.js";
import { NoteItem } from "../pages/notes/list.js";
import { describe } from "../pages/notes/reading.js";

export default function NoteCard({ data: note }) {
  const version = (each) =>
    h(Item, { href: `/notes/${note.id}?version=${each.number}`, title: t("notes.version", { number: each.number }), detail: describe(each) });
  const earlier = note.versions ? note.version - note.versions.length : 0;
  return h(
    ".stack.note-card",
    h(List, h(NoteItem, { note, isPinned: note.read }), note.versions?.map(version)),
    earlier > 0 && h("a.small", { href: `/notes/${note.id}` }, t("notes.more_versions", { count: earlier })),
    note.read && h(Text, { note }),
    note.before !== note.after && h("p.muted.small", t("notes.compared", { before: note.before, after: note.after })),
    note.lines && (note.version > 1 ? h(Diff, { lines: note.lines }) : h("p.muted", t("notes.one_version"))),
    note.more_lines > 0 && h("p.muted.small", t("notes.more_lines", { count: note.more_lines })),
    note.findings && h(Findings, { findings: note.findings }),
  );
}

function Text({ note }) {
  const { data, error } = useLoad(`/notes/${note.id}`, { version: note.version }, { live: false });
  if (error) return h("p.muted.small", error.message);
  return data && h(".note-card-text", { tabindex: 0, role: "group", "aria-label": note.title }, h(Markdown, { tree: data.tree }));
}
