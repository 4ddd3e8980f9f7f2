// The sheet in which a list's item is changed.

import { differing } from "../forms/writing.js";
import { Button, Field, Form, h, online, openSheet, t, user } from "../kit.js";
import { queue } from "./changes.js";

export function editItem(item, names) {
  return openSheet({ title: item.text }, (close) => h(ItemForm, { item, names, close }));
}

function ItemForm({ item, names, close }) {
  const before = { ...item, due: item.due?.slice(0, 10) ?? "" };
  const clock = item.due?.slice(10, 16) ?? ""; // A new day keeps the hour.

  function onSubmit(values) {
    const changes = differing(values, before);
    if (changes.due) changes.due += clock;
    if (Object.keys(changes).length) queue("edit", item.id, changes);
    close();
  }

  async function remind() {
    const { editReminder } = await import("../forms/reminder.js");
    close();
    await editReminder(item.id);
  }

  const remove = h(Button, { kind: "danger", onclick: () => close(queue("remove", item.id)) }, t("common.delete"));
  const priorities = ["high", "normal", "low"].map((value) => ({ value, label: t(`lists.priorities.${value}`) }));
  const lists = names.map((value) => ({ value, label: value || t("today.todos") }));
  return h(
    Form,
    { onSubmit, onCancel: close, extra: remove },
    h(Field, { label: t("lists.item"), name: "text", value: item.text, maxlength: 500, required: true, autocomplete: "off" }),
    h(
      ".pair",
      h(Field, { label: t("lists.deadline"), name: "due", type: "date", value: before.due }),
      h(Field, { label: t("lists.priority"), name: "priority", options: priorities, value: item.priority }),
    ),
    names.length > 1 && h(Field, { label: t("lists.list"), name: "list_name", options: lists, value: item.list_name }),
    online.value && user.value && typeof item.id === "number" && h(Button, { icon: "bell", onclick: remind }, t("lists.remind")),
  );
}
