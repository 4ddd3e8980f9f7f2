// An occurrence or a reminder as a line of a list, and the sheet of what can be done about it.

import { editReminder, lengthOf } from "../forms/reminder.js";
import { write } from "../forms/writing.js";
import { api, Badge, Button, Field, Form, format, h, Icon, loaded, openSheet, t, useLoad, useState } from "../kit.js";

const SNOOZES = [10, 60, 1440];

const act = (id, action, body) => write(api.post(`/reminders/${id}/${action}`, body));

/** A to-do, or a reminder that is overdue or paused, in the shape of the agenda's items. */
export function asItem({ id, text, status, start, fired_at, repeats }) {
  const actions = status === "paused" ? [] : fired_at ? ["done", "snooze"] : ["done"];
  const owed = status !== "paused" && fired_at;
  return { reminder_id: id, text, start: owed && repeats ? fired_at : start, state: owed ? "overdue" : null, repeats, times: 1, actions };
}

/** The agenda's items from `start` up to `end`, each once for every `day` that it is on, in the order of the days. */
export function onEachDay(items, start, end) {
  const spread = [];
  for (const item of items) {
    const first = item.start.slice(0, 10);
    for (let day = first < start ? start : first; day <= item.last_day && day < end; day = format.addDays(day, 1)) spread.push({ ...item, day });
  }
  return spread.sort((a, b) => a.day.localeCompare(b.day));
}

/** With `fold`, a day's routines are one line, which opens to show them. */
export function AgendaList({ items, dated, label, fold }) {
  const [open, setOpen] = useState(false);
  const row = (item) => h(AgendaRow, { key: `${item.reminder_id} ${item.start}`, item, dated });
  const routines = fold && !open ? items.filter((item) => item.routine && !item.state) : [];
  if (routines.length < 2) return h("ul.list", { "aria-label": label }, items.map(row));
  const names = [...new Set(routines.map((item) => item.text))].join(" · ");
  const folded = h(
    "li.item.agenda-row",
    { key: "routines" },
    h("span.tick", h(Icon, { name: "repeat" })),
    h(
      "button.item-main",
      { type: "button", "aria-expanded": false, onclick: () => setOpen(true) },
      h("span.grow", h("span.item-title", t("calendar.routines")), h("span.item-detail", names)),
      h(Icon, { name: "down" }),
    ),
  );
  return h("ul.list", { "aria-label": label }, [...items.filter((item) => !routines.includes(item)).map(row), folded]);
}

function AgendaRow({ item, dated }) {
  const { reminder_id, text, state, actions } = item;
  const tick = actions.includes("done")
    ? h(Button, { kind: "quiet", class: "tick", icon: "check", label: t("calendar.mark_done", { text }), onclick: () => act(reminder_id, "done") })
    : h("span.tick", h(Icon, { name: state === "done" ? "check" : item.repeats ? "repeat" : "calendar" }));
  return h(
    "li.item.agenda-row",
    { class: state },
    tick,
    h(
      "button.item-main",
      { type: "button", onclick: () => openItem(item) },
      h("span.grow", h("span.item-title", text), item.start && h("span.item-detail", timeOf(item, dated), item.place && !text.includes(item.place) && ` · ${item.place}`)),
      state && !(dated && state === "overdue") && h(Badge, { kind: state === "overdue" ? "warning" : "good" }, t(`calendar.${state}`)),
    ),
  );
}

function timeOf({ start, end, last_day, times }, dated) {
  if (last_day > start.slice(0, 10)) return `${format.dateTime(start)} – ${format.dateTime(end ?? last_day)}`;
  const clock = start.length <= 10 ? t("calendar.all_day") : format.time(start);
  const until = end && ` – ${format.time(end)}`;
  const facts = [dated && format.day(start), clock + (until ?? ""), times > 1 && t("calendar.times", { count: times })];
  return facts.filter(Boolean).join(" · ");
}

function openItem(item) {
  return openSheet({ title: item.text }, (close) => h(Details, { item, close }));
}

function Details({ item, close }) {
  const { reminder_id: id, actions } = item;
  const closing = (work) => async () => (await work()) && close();
  const button = (icon, label, work, kind) => h(Button, { icon, kind, onclick: closing(work) }, label);
  const snooze = (minutes) => h(Button, { small: true, onclick: closing(() => act(id, "snooze", { until: `${minutes} min` })) }, lengthOf(minutes));
  const occurrence = item.times > 1 ? format.dayOf(item.start) : item.start;

  return loaded(useLoad(`/reminders/${id}`, {}, { live: false }), (reminder) => [
    h(
      ".stack.agenda-facts",
      item.start && h("p.row", h(Icon, { name: "clock" }), timeOf(item, true)),
      h("p.row.muted.small", h(Icon, { name: item.repeats ? "repeat" : "bell" }), reminder.timing),
      item.place && !reminder.timing.includes(item.place) && h("p.row.muted.small", h(Icon, { name: "globe" }), item.place),
      item.repeats && reminder.last_done_at && h("p.row.muted.small", h(Icon, { name: "check" }), t("calendar.last_done", { when: format.dateTime(reminder.last_done_at) })),
    ),
    item.repeats && h(Skipped, { id, closing }),
    actions.includes("done") && button("check", t("common.done"), () => act(id, "done"), "primary"),
    actions.includes("snooze") &&
      h(
        ".stack",
        { role: "group", "aria-label": t("calendar.snooze") },
        h("h3", t("calendar.snooze")),
        h(".row.wrap", SNOOZES.map(snooze), h(Button, { small: true, onclick: closing(() => snoozeUntil(id)) }, t("calendar.snooze_until"))),
      ),
    h(
      ".agenda-actions",
      actions.includes("skip") && button("right", t("calendar.skip"), () => act(id, "skip", { occurrence })),
      actions.includes("skip") && item.times === 1 && button("calendar", t("calendar.move"), () => editReminder(id, occurrence)),
      reminder.status === "paused" && button("play", t("calendar.resume"), () => act(id, "resume")),
      reminder.status === "active" && item.repeats && button("pause", t("calendar.pause"), () => act(id, "pause")),
      button("edit", t(item.repeats ? "calendar.edit_series" : "common.edit"), () => editReminder(id)),
      button("trash", t(item.repeats ? "calendar.delete_series" : "common.delete"), () => write(api.delete(`/reminders/${id}`)), "danger"),
    ),
  ]);
}

function Skipped({ id, closing }) {
  const { data } = useLoad(`/reminders/${id}/skipped`, {}, { live: false });
  if (!data?.length) return null;
  const button = (occurrence) => h(Button, { small: true, icon: "undo", onclick: closing(() => act(id, "unskip", { occurrence })) }, format.dateTime(occurrence));
  return h(".stack", { role: "group", "aria-label": t("calendar.unskip") }, h("h3", t("calendar.unskip")), h(".row.wrap", data.map(button)));
}

function snoozeUntil(id) {
  return openSheet({ title: t("calendar.snooze") }, (close) =>
    h(
      Form,
      { onSubmit: async (values) => close(await act(id, "snooze", values)), onCancel: close, submit: t("calendar.snooze") },
      h(Field, { label: t("calendar.until"), name: "until", type: "datetime-local", required: true, autofocus: true }),
    ),
  );
}
