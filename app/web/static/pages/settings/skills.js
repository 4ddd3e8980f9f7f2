import { write } from "../../forms/writing.js";
import { api, Badge, Button, Empty, Field, Form, h, Item, List, loaded, openSheet, Section, t, toast, toastError, useLoad, useRef } from "../../kit.js";

export default function Skills() {
  const [skills, picker] = [useLoad("/skills"), useRef()];
  const actions = [
    h("input", { ref: picker, type: "file", accept: ".md,.zip", hidden: true, onchange: upload }),
    h(Button, { small: true, icon: "upload", onclick: () => picker.current.click() }, t("skills.upload")),
    h(Button, { small: true, icon: "plus", onclick: () => void edit() }, t("skills.new")),
  ];
  const none = h(".panel", h(Empty, { icon: "sparkle", title: t("skills.none"), text: t("skills.none_text") }));
  const examples = skills.data?.examples ?? [];
  return [
    h(Section, { title: t("skills.yours"), actions }, loaded(skills, ({ items }) => (items.length ? h(List, { class: "settings-skills" }, items.map(row)) : none))),
    examples.length > 0 && h(Section, { title: t("skills.examples") }, h(List, { class: "settings-skills" }, examples.map(example))),
  ];
}

function row({ id, name, description, status }) {
  const inUse = status === "published";
  const turn = () => write(api.patch(`/skills/${id}`, { status: inUse ? "disabled" : "published" }));
  const action = inUse ? "disable" : "publish";
  return h(Item, {
    key: id,
    title: [name, " ", h(Badge, { kind: inUse && "good" }, t(`skills.states.${status}`))],
    detail: description,
    onclick: () => api.get(`/skills/${id}`).then(edit, toastError),
    actions: h(Button, { kind: "quiet", small: true, label: t(`skills.${action}_named`, { name }), onclick: turn }, t(`skills.${action}`)),
  });
}

function example({ name, description }) {
  const add = () => write(api.post("/skills/examples", { name }));
  const actions = h(Button, { kind: "quiet", small: true, label: t("skills.add_named", { name }), onclick: add }, t("common.add"));
  return h(Item, { key: name, title: name, detail: description, actions });
}

async function upload({ target }) {
  const [file] = target.files;
  if (!file) return;
  try {
    const done = await write(api.post("/skills/uploads", file, { query: { name: file.name } }));
    if (done?.left_out.length) toast(t("skills.left_out", { names: done.left_out.join(", ") }));
  } catch (error) {
    toastError(error);
  }
  target.value = "";
}

function edit(skill) {
  return openSheet({ title: skill?.name ?? t("skills.new_title"), wide: true }, (close) => h(SkillForm, { skill, close }));
}

function SkillForm({ skill, close }) {
  const text = skill?.text ?? t("skills.template");
  const [path, seen] = [`/skills/${skill?.id}`, { revision: skill?.revision }];
  const save = async (values) => close(values.text !== skill?.text && (await write(skill ? api.put(path, values, seen) : api.post("/skills", values))));
  const remove = async () => close(await write(api.delete(path, seen)));
  const hint = skill?.files.length ? t("skills.files", { names: skill.files.join(", ") }) : t("skills.text_hint");
  return h(
    Form,
    { onSubmit: save, onCancel: close, extra: skill && h(Button, { kind: "quiet", icon: "trash", onclick: remove }, t("common.delete")) },
    h(Field, { label: "SKILL.md", name: "text", class: "settings-source", rows: 16, value: text, hint, required: true, spellcheck: false }),
  );
}
