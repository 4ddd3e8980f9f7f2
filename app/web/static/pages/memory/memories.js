import { TYPES } from "../../forms/memory.js";
import { Badge, Empty, h, Item, List, loaded, More, Search, t, usePaged, useSettled, useState } from "../../kit.js";
import { heldWhen, openStory } from "./story.js";

const ICONS = { fact: "info", preference: "sparkle", constraint: "warning", goal: "sun", event: "calendar" };

export function Memories({ status }) {
  const [[typed, setTyped], [only, setOnly]] = [useState(""), useState(null)];
  const q = useSettled(typed).trim();
  const memories = usePaged("/memories", { status, q, ...(only === "learned" ? { origin: only } : { type: only }) });
  const narrowed = Boolean(typed || q || only);

  const chip = (name) =>
    h("button.chip", { key: name, type: "button", "aria-pressed": only === name, onclick: () => setOnly(only === name ? null : name) }, t(`memory.type.${name}`));
  const row = (memory) =>
    h(Item, {
      key: memory.id,
      class: memory.type === "constraint" && "memory-constraint",
      icon: status === "past" ? "history" : ICONS[memory.type],
      title: memory.content,
      detail: `${t(`memory.type.${memory.type}`)} · ${heldWhen(memory)}`,
      end: memory.origin === "learned" && h(Badge, t("memory.type.learned")),
      onclick: () => openStory(memory.id),
    });
  const empty = narrowed
    ? h(Empty, { icon: "search", title: t("memory.no_match") })
    : h(Empty, { icon: status === "past" ? "history" : "memory", title: t(`memory.${status}.empty`), text: t(`memory.${status}.teach`), examples: t(`memory.${status}.examples`) });
  return h(
    ".stack",
    (narrowed || memories.loading || memories.data?.length > 0) && [
      h(Search, { label: t("memory.search"), maxlength: 200, onInput: setTyped }),
      h(".chips.memory-types", { role: "group", "aria-label": t("forms.kind") }, [...TYPES, "learned"].map(chip)),
    ],
    loaded(memories, (items) => (items.length ? h(List, items.map(row)) : empty)),
    h(More, { of: memories }),
  );
}
