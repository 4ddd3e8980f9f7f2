// One note: a link to it, and its text, a diff, a review's findings or its versions where the tool gave those.

import { h, Item, List, Markdown, t, useLoad } from "../kit.js";
import { Diff } from "../pages/notes/diff.js";
import { Findings } from "../pages/notes/findings.js";
import { NoteItem } from "../pages/notes/list.js";
import { describe } from "../pages/notes/reading.js";

export default function NoteCard({ data: note }) {
  const version = (each) =>
    h(Item, { href: `/notes/${note.id}?version=${each.number}`, title: t("notes.version", { number: each.number }), detail: describe(each) });
  return h(
    ".stack.note-card",
    h(List, h(NoteItem, { note }), note.versions?.map(version)),
    note.read && h(Text, { note }),
    note.heading && h("p.muted.small", note.heading),
    note.lines && h(Diff, { lines: note.lines }),
    note.findings && h(Findings, { findings: note.findings }),
  );
}

function Text({ note }) {
  const { data, error } = useLoad(`/notes/${note.id}`, { version: note.version }, { live: false });
  if (error) return h("p.muted.small", error.message);
  return data && h(".note-card-text", { tabindex: 0, role: "group", "aria-label": note.title }, h(Markdown, { tree: data.tree }));
}
