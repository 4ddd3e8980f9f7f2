import { bodyOf, FilePicker } from "../../forms/picker.js";
import { write } from "../../forms/writing.js";
import { api, Button, Empty, Field, h, Item, List, loaded, More, messageOf, Notice, openSheet, Search, Section, t, useLoad, usePaged, useRef, useSettled, useState } from "../../kit.js";

export function Knowledge() {
  return loaded(useLoad("/knowledge/bases"), ({ items }) => {
    const add = h(Button, { icon: "plus", onclick: () => void upload() }, t("memory.knowledge.add"));
    if (!items.length) return h(Empty, { icon: "book", title: t("memory.knowledge.empty"), text: t("memory.knowledge.teach") }, add);
    return [items.map((base) => h(Base, { key: base.name, ...base })), h(".more", add)];
  });
}

function Base({ name, sources }) {
  const [typed, setTyped] = useState("");
  const q = useSettled(typed, 400).trim();
  const found = usePaged(q ? "/knowledge/passages" : null, { base: name, q, limit: 10 }, { live: false });
  const remove = (label, path, query) =>
    h(Button, { kind: "quiet", small: true, icon: "trash", label: `${t("common.remove")}: ${label}`, onclick: () => write(api.delete(path, { query })) });

  function row(source) {
    const counts = [source.watched && t("memory.knowledge.files", { count: source.files }), t("memory.knowledge.passages", { count: source.passages })];
    const problems = Object.entries(source.problems).slice(0, 3).map(([file, why]) => `${file}: ${why}`);
    const detail = [...counts, ...problems].filter(Boolean).join(" · ");
    return h(Item, { key: source.id, icon: "file", title: source.name, detail, actions: remove(source.name, `/knowledge/sources/${source.id}`) });
  }
  const passage = ({ file, place, text }) => h("li.item.memory-passage", h("p.item-detail", `${file} · ${place}`), h("p.lines.small", text));
  const more = h(Button, { kind: "quiet", small: true, icon: "upload", onclick: () => void upload(name) }, t("memory.knowledge.upload"));
  return h(
    Section,
    { title: name, actions: [more, remove(name, "/knowledge/bases", { base: name })] },
    h(Search, { label: t("memory.knowledge.search", { name }), maxlength: 200, onInput: setTyped }),
    q ? loaded(found, (items) => (items.length ? h(List, items.map(passage)) : h("p.muted", t("memory.no_match")))) : h(List, sources.map(row)),
    q && h(More, { of: found }),
  );
}

function upload(base) {
  return openSheet({ title: base ?? t("memory.knowledge.add") }, (close) => h(Upload, { base, close }));
}

function Upload({ base, close }) {
  const [field, [failures, setFailures]] = [useRef(), useState([])];

  // One that cannot be read is named, and does not keep the others out.
  async function onFiles(files) {
    if (!base && !field.current.reportValidity()) return;
    const query = { base: base ?? field.current.value };
    const failed = [];
    setFailures([]);
    for (const file of files) {
      try {
        await write(api.post("/knowledge/sources", bodyOf(file), { query: { ...query, name: file.name } }));
      } catch (error) {
        const message = messageOf(error);
        failed.push(message.includes(file.name) ? message : `${file.name}: ${message}`);
        setFailures([...failed]);
      }
    }
    if (!failed.length) close();
  }

  return [
    failures.length > 0 && h(Notice, { kind: "error" }, failures.join("\n")),
    !base && h(Field, { label: t("forms.name"), ref: field, value: t("memory.knowledge.usual_name"), maxlength: 60, required: true }),
    h(FilePicker, { label: t("memory.knowledge.choose"), hint: t("memory.knowledge.hint"), multiple: true, accept: ".md,.markdown,.txt,.pdf,.docx", onFiles }),
  ];
}
