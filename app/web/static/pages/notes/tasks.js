// Background tasks, with their steps as they are taken.

import { api, Badge, Button, Empty, format, h, Icon, loaded, Markdown, More, Notice, t, useLoad, usePaged, useState } from "../../kit.js";

const KINDS = { running: "warning", done: "good", failed: "error" };

export function TaskList() {
  const tasks = usePaged("/tasks", { limit: 20 });
  const empty = h(Empty, { icon: "clock", title: t("tasks.empty"), text: t("tasks.empty_text"), examples: t("tasks.examples") });
  const panel = (task, at) => h(".panel", { key: task.id }, h(Task, { task, open: at === 0 || !task.finished_at }));
  return h(".stack", loaded(tasks, (all) => (all.length ? all.map(panel) : empty)), h(More, { of: tasks }));
}

/** `task` needs an id, a title and a status. The rest is loaded while it is open, or may still change. */
export function Task({ task, open }) {
  const [isOpen, setOpen] = useState(open);
  const isOver = ({ status }) => status !== "waiting" && status !== "running";
  const { data: whole } = useLoad(isOpen || !isOver(task) ? `/tasks/${task.id}` : null);
  const { id, title, status, created_at: createdAt } = whole ?? task;
  const cancel = () => api.post(`/tasks/${id}/cancel`);
  return h(
    ".task.stack",
    h(
      ".row",
      h(".grow", h("p.task-title", title), h("p.muted.small.note-title", h(Badge, { kind: KINDS[status] }, t(`tasks.${status}`)), `#${id}`, createdAt && ` · ${format.ago(createdAt)}`)),
      whole && !isOver(whole) && h(Button, { small: true, onclick: cancel }, t("common.cancel")),
      h(Button, { kind: "quiet", small: true, icon: isOpen ? "up" : "down", label: t("tasks.details", { id }), "aria-expanded": Boolean(isOpen), onclick: () => setOpen(!isOpen) }),
    ),
    isOpen && whole && h(Details, { task: whole }),
  );
}

function Details({ task: { status, steps, text, tree, has_worker: hasWorker } }) {
  const step = ({ label, done }) =>
    h("li", { class: !done && status === "running" && "current" }, h(Icon, { name: done ? "check" : status === "running" ? "clock" : "minus" }), h("span.grow", label));
  return [
    status === "waiting" && !hasWorker && h(Notice, { kind: "warning" }, t("tasks.no_worker")),
    steps.length > 0 && h("ol.task-steps", { "aria-label": t("tasks.steps") }, steps.map(step)),
    text && (status === "failed" ? h(Notice, { kind: "error" }, text) : h(Markdown, { tree })),
  ];
}
