import { write } from "../../forms/writing.js";
import { api, Button, Form, h, More, Section, t, usePaged } from "../../kit.js";
import { AgendaList, asItem } from "../../rows/reminder.js";

export function Todos() {
  const todos = usePaged("/reminders", { status: "todo", limit: 8 });

  async function onSubmit({ text }, form) {
    await write(api.post("/reminders", { text }));
    if (form.elements.text.value === text) form.reset(); // The next one may be half typed by now.
  }

  const label = t("today.add_todo");
  return h(
    Section,
    { title: t("today.todos") },
    todos.data?.length > 0 && h(AgendaList, { items: todos.data.map(asItem) }),
    h(More, { of: todos }),
    h(
      Form,
      { onSubmit, submit: null },
      h(
        ".row",
        h("input", { name: "text", "aria-label": label, placeholder: label, maxlength: 500, required: true, autocomplete: "off", class: "today-todo" }),
        h(Button, { type: "submit", icon: "plus", label: t("common.add") }),
      ),
    ),
  );
}
