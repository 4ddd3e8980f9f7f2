// One memory: why Daykeeper believes it, and what it believed before.

import { editMemory, lastDay, replaceMemory } from "../../forms/memory.js";
import { write } from "../../forms/writing.js";
import { api, Button, format, h, Item, List, loaded, openSheet, t, useLoad } from "../../kit.js";

export function openStory(id) {
  return openSheet({ title: t("memory.one", { id }) }, (close) => h(Story, { id, close }));
}

export function heldWhen(memory) {
  const [since, end] = [format.date(memory.held_from), memory.replaced_at ?? lastDay(memory)];
  if (!end) return t("memory.since", { day: since });
  return memory.status === "current" ? t("memory.until", { day: format.date(end) }) : [...new Set([since, format.date(end)])].join(" – ");
}

function Story({ id, close }) {
  const closing = (work) => async () => (await work()) && close();
  return loaded(useLoad(`/memories/${id}`, {}, { live: false }), (memory) => {
    const history = [memory.successor, memory, ...memory.earlier].filter(Boolean);
    const step = (each) => h("li", { key: each.id, "aria-current": each === memory || null }, h("p.lines", each.content), h("span.item-detail", heldWhen(each)));
    const forget = () => write(api.delete(`/memories/${id}`, { revision: memory.revision }));
    const rival = (old) =>
      h(Item, { key: old.id, title: old.content, detail: heldWhen(old), actions: h(Button, { small: true, onclick: closing(() => replaceMemory(old, memory)) }, t("forms.memory.replace")) });
    return [
      h("div", h("p.lines.memory-content", memory.content), h("p.muted.small", `${t(`memory.type.${memory.type}`)} · ${heldWhen(memory)}`)),
      h(".memory-part", h("h3", t("memory.source")), h("p.lines.small.memory-source", memory.provenance)),
      memory.rivals.length > 0 && h(".memory-part", h("h3", t("memory.rivals")), h(List, memory.rivals.map(rival))),
      history.length > 1 && h(".memory-part", h("h3", t("memory.history")), h("ol.memory-history", history.map(step))),
      h(
        ".actions",
        h(".actions-extra", h(Button, { kind: "danger", onclick: closing(forget) }, t("memory.forget"))),
        memory.status === "current" && h(Button, { icon: "edit", onclick: closing(() => editMemory(id)) }, t("common.edit")),
      ),
    ];
  });
}
