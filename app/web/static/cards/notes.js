import { h, List, t } from "../kit.js";
import { NoteItem } from "../pages/notes/list.js";

export default function NotesCard({ data: { notes, total } }) {
  return h(
    ".stack.note-card",
    h(List, notes.map((note) => h(NoteItem, { key: note.id, note }))),
    total > notes.length && h("a.small", { href: "/notes" }, t("notes.more", { count: total - notes.length })),
  );
}
