import { addMemory } from "../../forms/memory.js";
import { Button, h, Page, t, Tabs } from "../../kit.js";
import { Knowledge } from "./knowledge.js";
import { Memories } from "./memories.js";
import { Wordings } from "./wordings.js";

const PARTS = ["current", "past", "wordings", "knowledge"];

export default function Memory({ parts }) {
  const part = PARTS.includes(parts[0]) ? parts[0] : "current";
  const tab = (name) => ({ href: name === "current" ? "/memory" : `/memory/${name}`, label: t(`memory.tabs.${name}`), current: name === part });
  const add = h(Button, { kind: "primary", icon: "plus", onclick: () => void addMemory() }, t("forms.memory.add"));
  return h(
    Page,
    { title: t("memory.title"), actions: add, class: "memory" },
    h(Tabs, { label: t("memory.title"), tabs: PARTS.map(tab) }),
    part === "knowledge" ? h(Knowledge) : part === "wordings" ? h(Wordings) : h(Memories, { key: part, status: part }),
  );
}
