// /notes, /notes/tasks, /notes/new, /notes/3 and /notes/3/edit.

import { Button, Failed, h, loaded, Page, t, Tabs, useLoad, user, useStore } from "../../kit.js";
import { draft } from "./assisting.js";
import { Editor } from "./editor.js";
import { NoteList } from "./list.js";
import { Reading } from "./reading.js";
import { TaskList } from "./tasks.js";

export default function Notes({ parts: [first, second], query }) {
  if (first === "new") return h(Editor, { key: "new" });
  if (/^\d{1,9}$/.test(first)) return h(OneNote, { key: first, id: first, editing: second === "edit", query });
  return h(Overview, { onTasks: first === "tasks", query });
}

function Overview({ onTasks, query }) {
  const actions = [
    useStore(user).has_model && h(Button, { icon: "sparkle", onclick: () => void draft() }, t("notes.draft.action")),
    h(Button, { kind: "primary", icon: "plus", href: "/notes/new" }, t("notes.new")),
  ];
  const tabs = [
    { href: "/notes", label: t("notes.title"), current: !onTasks },
    { href: "/notes/tasks", label: t("tasks.title"), current: onTasks },
  ];
  return h(
    Page,
    { title: t("notes.title"), actions },
    h(Tabs, { label: t("notes.title"), tabs }),
    onTasks ? h(TaskList) : h(NoteList, { query }),
  );
}

function OneNote({ id, editing, query }) {
  const note = useLoad(`/notes/${id}`, { version: editing ? null : query.version });
  // The editor outlives its note's deletion elsewhere, and never starts from an old version that was being read.
  if (editing) return h(Editor, { id, source: note });
  if (note.data) return h(Reading, { note: note.data, showsChanges: query.show === "changes" });
  const state = note.error ? h(Failed, { error: note.error, retry: note.error.status === 404 ? null : note.reload }) : loaded(note);
  return h(Page, { title: t("notes.title"), back: "/notes" }, state);
}
