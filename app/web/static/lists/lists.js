// The to-do list and the named lists, drawn from the browser's own copy.

import { kept } from "../core/kept.js";
import { write } from "../forms/writing.js";
import { api, Badge, Button, Field, Form, h, Icon, More, online, openSheet, Section, t, user, useState, useStore } from "../kit.js";
import { queue, sync, withChanges } from "./changes.js";
import { editItem } from "./item.js";

const FIRST_TODOS = 8;
const FIRST_ITEMS = 50;

export default function Lists() {
  const copy = useStore(kept);
  if (!copy) return null;
  const items = withChanges(copy);
  const names = [...new Set(["", ...items.map((each) => each.list_name)])];
  return [
    ...names.map((name) => h(List, { key: name, name, names, items: items.filter((each) => each.list_name === name) })),
    copy.left_out > 0 && h("p.muted.small", t("lists.left_out", { count: copy.left_out })),
  ];
}

/** Lines part items. On a named list so do commas, and after a comma the last "and". */
function add(text, name) {
  const separators = /[,，、]/.test(text) ? /\n|(?<!\d),|,(?!\d)|[，、;；]| and (?=[^,\n]*$)/ : /\n/;
  const items = text.split(name ? separators : /\n/).map((each) => each.replace(/^\s*([-*•]|\d+[.)])\s+/, "").trim());
  for (const each of items.filter(Boolean)) queue("add", null, { text: each, list_name: name });
}

function List({ name, names, items }) {
  const [most, setMost] = useState(name ? FIRST_ITEMS : FIRST_TODOS);
  const isReached = useStore(online) && user.value;
  const label = name ? t("lists.add_to", { name }) : t("today.add_todo");
  const title = name || t("today.todos");
  // What is ticked keeps its place, so that the next tap lands where it was aimed.
  const lastShown = items.filter((each) => !each.done)[most];
  const shown = lastShown ? items.slice(0, items.indexOf(lastShown)) : items;

  function onSubmit({ text }, form) {
    add(text, name);
    form.reset();
    setMost(Infinity);
  }

  function onpaste(event) {
    const text = event.clipboardData.getData("text").trim();
    if (!text.includes("\n")) return;
    event.preventDefault();
    add(text, name);
    setMost(Infinity);
  }

  async function clear() {
    await sync();
    await write(api.post("/lists/clear", { list_name: name }));
  }

  const actions = [
    isReached && items.some((each) => !each.done) && h(Button, { kind: "quiet", small: true, label: t("lists.clear_named", { name: title }), onclick: clear }, t("lists.clear")),
    !name && h(Button, { kind: "quiet", small: true, icon: "list", onclick: () => void startList() }, t("lists.new")),
  ];
  return h(
    Section,
    { title, actions, class: name && "list-named" },
    shown.length > 0 && h("ul.list", shown.map((item) => h(Row, { key: item.id, item, names }))),
    h(More, { of: { more: lastShown && (() => setMost(Infinity)) } }),
    h(
      Form,
      { onSubmit, submit: null },
      h(
        ".row",
        h("input", { name: "text", "aria-label": label, placeholder: label, maxlength: 500, required: true, autocomplete: "off", class: "today-todo", onpaste }),
        h(Button, { type: "submit", icon: "plus", label: t("common.add") }),
      ),
    ),
  );
}

function Row({ item, names }) {
  const { id, text, done, detail, late, waits } = item;
  const isReached = useStore(online);
  const label = t(done ? "lists.reopen" : "calendar.mark_done", { text });
  return h(
    "li.item.agenda-row.list-row",
    { class: done && "done" },
    h(Button, { kind: "quiet", class: "tick", icon: "check", label, onclick: () => queue("tick", id, { done: !done }) }),
    h(
      "button.item-main",
      { type: "button", onclick: () => editItem(item, names) },
      h("span.grow", h("span.item-title", text), detail && h("span.item-detail", detail)),
      late && !done && h(Badge, { kind: "warning" }, t("calendar.overdue")),
      waits && !isReached && h("span.muted", { role: "img", "aria-label": t("lists.waits"), title: t("lists.waits") }, h(Icon, { name: "offline" })),
    ),
  );
}

function startList() {
  return openSheet({ title: t("lists.new") }, (close) =>
    h(
      Form,
      { onSubmit: ({ name, text }) => close(add(text, name.trim())), onCancel: close },
      h(Field, { label: t("forms.name"), name: "name", suggestions: t("lists.usual"), maxlength: 60, required: true, autofocus: true, autocomplete: "off" }),
      h(Field, { label: t("lists.items"), name: "text", rows: 5, hint: t("lists.items_hint"), maxlength: 4000, required: true }),
    ),
  );
}
