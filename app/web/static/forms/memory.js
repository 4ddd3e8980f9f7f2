import { api, confirm, Field, Form, format, h, openSheet, Switch, t } from "../kit.js";
import { choices, DeleteButton, MoreFields } from "./parts.js";
import { differing, useRow, write } from "./writing.js";

export const TYPES = ["fact", "preference", "constraint", "goal", "event"];

export async function addMemory() {
  const answer = await openSheet({ title: t("forms.memory.add") }, (close) => h(MemoryForm, { close }));
  const [rival] = answer?.item ? (await api.get(`/memories/${answer.item.id}`)).rivals : [];
  const asking = rival && { title: t("forms.memory.rival"), text: rival.content, action: t("forms.memory.replace"), refusal: t("forms.memory.keep_both") };
  if (asking && (await confirm(asking))) await replaceMemory(rival, answer.item);
  return answer;
}

export function replaceMemory(old, by) {
  return write(api.post("/memories", { content: by.content, replaces: old.id }));
}

export async function editMemory(id) {
  const memory = await api.get(`/memories/${id}`);
  return openSheet({ title: t("forms.memory.edit") }, (close) => h(MemoryForm, { memory, close }));
}

/** It expires as its last day ends. */
export function lastDay({ expires_at }) {
  return expires_at ? format.dayOf(new Date(Date.parse(expires_at) - 1000)) : "";
}

function MemoryForm({ memory, close }) {
  const { opened, add, change, remove } = useRow("/memories", memory, close);
  const until = opened ? lastDay(opened) : "";

  function onSubmit({ succeeds, ...values }) {
    if (!opened || (succeeds && values.content !== opened.content)) return add({ ...values, type: values.type || null, replaces: opened?.id });
    const changes = differing(values, { ...opened, until });
    return change(changes.until === "" ? { ...changes, until: "never" } : changes);
  }

  const types = [...(opened ? [] : [{ value: "", label: t("forms.automatic") }]), ...choices("memory.type", TYPES)];
  const levels = choices("memory.importance", ["5", "4", "3", "2", "1"]);
  return h(
    Form,
    { onSubmit, onCancel: close, extra: opened && h(DeleteButton, { label: t("memory.forget"), onclick: remove }) },
    h(Field, { label: t("forms.memory.content"), name: "content", rows: 3, value: opened?.content, maxlength: 4000, required: true, autofocus: true }),
    opened && h(Switch, { label: t("forms.memory.succeeds"), hint: t("forms.memory.succeeds_hint"), name: "succeeds" }),
    h(
      MoreFields,
      { open: Boolean(until) },
      h(
        ".pair",
        h(Field, { label: t("forms.kind"), name: "type", options: types, value: opened?.type }),
        h(Field, { label: t("forms.memory.until"), name: "until", type: "date", value: until }),
      ),
      opened && h(Field, { label: t("forms.memory.importance"), name: "importance", options: levels, value: String(opened.importance) }),
    ),
  );
}
