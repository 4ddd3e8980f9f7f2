// Background tasks. It goes on following them after the reply.

import { h } from "../kit.js";
import { Task } from "../pages/notes/tasks.js";

export default function TasksCard({ data: { tasks } }) {
  return h(".stack", tasks.map((task) => h(Task, { key: task.id, task, open: tasks.length === 1 })));
}
