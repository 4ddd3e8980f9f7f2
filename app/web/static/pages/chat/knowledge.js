// Which of the user's knowledge bases a message may search: all but those switched off here.

import { Button, h, openSheet, Switch, t, useStore } from "../../kit.js";
import { tabStore } from "./tab.js";

const MOST = 20;
const switchedOff = tabStore("bases", []);

export function basesInUse(options) {
  return (options?.knowledge_bases ?? []).filter((name) => !switchedOff.value.includes(name)).slice(0, MOST);
}

export function KnowledgeButton({ options }) {
  const show = () => void openSheet({ title: t("chat.knowledge") }, () => h(Bases, { options }));
  return options?.knowledge_bases.length > 0 && h(Button, { kind: "quiet", icon: "book", label: t("chat.knowledge"), onclick: show });
}

function Bases({ options }) {
  useStore(switchedOff);
  const toggle = (name) => (event) =>
    switchedOff.set((off) => (event.target.checked ? off.filter((each) => each !== name) : [...off, name]));
  const base = (name) => h(Switch, { key: name, label: name, checked: basesInUse(options).includes(name), onchange: toggle(name) });
  return [h("p.muted.small", t("chat.knowledge_hint")), h("div", options.knowledge_bases.map(base))];
}
