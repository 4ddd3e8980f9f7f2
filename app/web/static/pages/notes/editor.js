// Writing a note. What is typed outlives a visit to another page, and a change made elsewhere meanwhile.

import { differing, write } from "../../forms/writing.js";
import { api, ApiError, Field, Form, h, loaded, navigate, newId, Page, t, useRef, user } from "../../kit.js";

/** What was typed and not saved, by user and note. */
const unsaved = new Map();
addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());

export function Editor({ id, source }) {
  const [key, back] = [`${user.value.id}/${id}`, id ? `/notes/${id}` : "/notes"];
  const start = useRef();
  const latest = id ? !source.loading && source.data : { title: "", text: "" };
  start.current ||= unsaved.get(key) ?? (latest && { title: latest.title, text: latest.text, revision: latest.revision, saved: latest });
  const typed = ({ target: { form } }) => unsaved.set(key, Object.assign(start.current, { title: form.elements.title.value, text: form.elements.text.value }));

  function leave(address = back) {
    unsaved.delete(key);
    navigate(address, { replace: true });
  }

  // A try whose answer was lost is sent again as it was, so that it makes one note. What was typed since is an edit of that.
  async function add(values) {
    const first = (start.current.tried ??= { values, key: newId() });
    const added = await api.post("/notes", first.values, { key: first.key }).catch((error) => {
      if (error.status >= 400 && error.status < 500) start.current.tried = null;
      throw error;
    });
    if (!added.item) return api.post("/notes", values);
    const changes = changesIn(values, first.values);
    return changes ? api.patch(`/notes/${added.item.id}`, changes) : added;
  }

  async function save(values) {
    const { revision, gone, saved: before } = start.current;
    const [isNew, changes] = [!id || gone, changesIn(values, before)];
    if (!isNew && !changes) return leave();
    try {
      const saved = await write(isNew ? add(values) : api.patch(back, changes, { revision }));
      if (saved) leave(`/notes/${saved.item.id}`);
    } catch (error) {
      if (error.code === "note.unchanged") return leave();
      if (error.status !== 412 && error.status !== 404) throw error;
      // Once told, the user may save all the same: the other change stays, as a version.
      Object.assign(start.current, { revision: null, gone: error.status === 404 });
      throw new ApiError(error.status, { message: t(start.current.gone ? "notes.deleted_elsewhere" : "notes.changed_elsewhere") });
    }
  }

  const form = ({ title, text }) =>
    h(
      Form,
      { onSubmit: save, onCancel: leave, oninput: typed, edited: unsaved.has(key) },
      h(Field, { label: t("notes.name"), name: "title", value: title, maxlength: 120, placeholder: id ? null : t("notes.name_default") }),
      h(Field, { label: t("notes.text"), name: "text", value: text, rows: 16, required: true, hint: t("notes.markdown"), class: "note-field" }),
    );
  return h(Page, { title: t(id ? "notes.edit" : "notes.new_note"), back }, start.current ? form(start.current) : loaded({ ...source, data: undefined }));
}

/** Null for none. An emptied title leaves the old one. */
function changesIn({ title, text }, before) {
  const changes = differing({ title: title.trim() || before.title, text }, before);
  return Object.keys(changes).length ? changes : null;
}
