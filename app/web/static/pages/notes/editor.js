// Writing a note. What is typed outlives a visit to another page, and a change made elsewhere meanwhile.

import { write } from "../../forms/writing.js";
import { api, ApiError, Field, Form, h, loaded, navigate, Page, t, useRef, user } from "../../kit.js";

/** What was typed and not saved, by user and note. */
const unsaved = new Map();
addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());

export function Editor({ id, source }) {
  const [key, back] = [`${user.value.id}/${id}`, id ? `/notes/${id}` : "/notes"];
  const start = useRef();
  const latest = id ? !source.loading && source.data : { title: "", text: "" };
  start.current ||= unsaved.get(key) ?? (latest && { title: latest.title, text: latest.text, revision: latest.revision });
  const typed = ({ target: { form } }) => unsaved.set(key, { ...start.current, title: form.elements.title.value, text: form.elements.text.value });

  function leave(address = back) {
    unsaved.delete(key);
    navigate(address, { replace: true });
  }

  async function save(values) {
    const { revision, gone } = start.current;
    try {
      const saved = await write(id && !gone ? api.patch(back, values, { revision }) : api.post("/notes", values));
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
      { onSubmit: save, onCancel: leave, oninput: typed },
      h(Field, { label: t("notes.name"), name: "title", value: title, maxlength: 120, placeholder: id ? null : t("notes.name_default") }),
      h(Field, { label: t("notes.text"), name: "text", value: text, rows: 16, required: true, hint: t("notes.markdown"), class: "note-field" }),
    );
  return h(Page, { title: t(id ? "notes.edit" : "notes.new_note"), back }, start.current ? form(start.current) : loaded({ ...source, data: undefined }));
}
