import { api, Field, Form, format, h, Notice, openSheet, t, useMemo, user, useState } from "../kit.js";
import { DeleteButton, MoreFields } from "./parts.js";
import { clockWords, nextHour, partsOf, repeatOptions, repetitions, whenWords } from "./timing.js";
import { differing, useRow } from "./writing.js";

export function addReminder(day) {
  return openSheet({ title: t("forms.reminder.add") }, (close) => h(ReminderForm, { day, close }));
}

/** With `occurrence`, the start of one in a series, it moves that one alone. */
export async function editReminder(id, occurrence) {
  const reminder = await api.get(`/reminders/${id}`);
  const title = t(occurrence ? "forms.reminder.move" : "forms.reminder.edit");
  return openSheet({ title }, (close) => h(occurrence ? MoveForm : ReminderForm, { reminder, occurrence, close }));
}

function ReminderForm({ reminder, day, close }) {
  const { opened, add, change, remove } = useRow("/reminders", reminder, close);
  const first = useMemo(() => (opened ? valuesOf(opened) : newValues(day)), []);
  const [repeat, setRepeat] = useState(first.repeat);

  function onSubmit(values) {
    const { text, before, nag, place, last_day, ends, alerts, ...timing } = differing(values, opened ? first : {});
    const retimed = Object.keys(timing).length && repeat !== "todo";
    const when = retimed ? (repeat === "kept" ? clockWords(values.time) : whenWords(values)) : undefined;
    const body = { text, when, before: before && `${before} min`, nag: nag && (Number(nag) ? `${nag} min` : "off") };
    const cleared = (value) => (value === "" && opened ? "off" : value);
    const ending = last_day === undefined && ends === undefined ? undefined : endWords(values);
    Object.assign(body, { place: cleared(place), alerts: cleared(alerts), end: cleared(ending) });
    return (opened ? change : add)(differing(body, {}));
  }

  // A series cannot become a one-off, nor a reminder a to-do.
  const plain = opened?.repeats ? ["kept"] : !opened || first.repeat === "todo" ? ["once", "todo"] : ["once"];
  const options = repeatOptions([...plain, ...repetitions(), "words"]);
  if (opened?.rule) options[0].label = opened.rule;
  const dated = !["todo", "words", "kept"].includes(repeat);
  const timed = dated || (repeat === "kept" && opened.repeat?.times.length === 1);
  return h(
    Form,
    { onSubmit, onCancel: close, extra: opened && h(DeleteButton, { onclick: remove }) },
    h(Field, { label: t("forms.reminder.text"), name: "text", value: first.text, maxlength: 500, required: true, autofocus: !opened, autocomplete: "off" }),
    h(Field, { label: t("forms.reminder.repeat"), name: "repeat", options, value: repeat, onchange: (event) => setRepeat(event.target.value) }),
    timed && h(".pair", dated && h(DateField, { value: first.date, repeats: repeat !== "once" }), h(TimeField, { value: first.time, required: !dated })),
    repeat === "words" && h(Field, { label: t("forms.reminder.words"), name: "words", hint: t("forms.reminder.words_hint"), maxlength: 200, required: true }),
    repeat !== "todo" &&
      h(
        MoreFields,
        { open: Boolean(opened?.before_minutes || opened?.nag_minutes || opened?.end || opened?.place || opened?.alerts.length) },
        h(Field, { label: t("forms.reminder.place"), name: "place", value: first.place, maxlength: 200 }),
        h(
          ".pair",
          repeat === "once" && h(Field, { label: t("forms.reminder.last_day"), name: "last_day", type: "date", value: first.last_day }),
          h(Field, { label: t("forms.reminder.ends"), name: "ends", type: "time", value: first.ends }),
        ),
        h(
          ".pair",
          h(Minutes, { name: "before", value: first.before, usual: [5, 15, 30, 60, 1440] }),
          h(Minutes, { name: "nag", value: first.nag, usual: [5, 15, 60] }),
        ),
        h(Field, { label: t("forms.reminder.alerts"), name: "alerts", value: first.alerts, hint: t("forms.reminder.alerts_hint"), maxlength: 200 }),
      ),
  );
}

function endWords({ last_day, ends }) {
  if (last_day) return ends ? `${last_day}T${ends}` : last_day;
  return ends ? clockWords(ends) : "";
}

function MoveForm({ reminder, occurrence, close }) {
  const { change } = useRow("/reminders", reminder, close);
  const { date, time } = partsOf(occurrence);
  return h(
    Form,
    { onSubmit: (values) => change({ occurrence, when: whenWords(values) }), onCancel: close },
    h(Notice, { icon: "repeat" }, t("forms.reminder.move_hint", { text: reminder.text })),
    h(".pair", h(DateField, { value: date }), h(TimeField, { value: time })),
  );
}

function DateField({ value, repeats }) {
  return h(Field, { label: t(repeats ? "forms.reminder.from" : "forms.date"), name: "date", type: "date", value, required: true });
}

function TimeField(props) {
  return h(Field, { label: t("forms.reminder.time"), name: "time", type: "time", ...props });
}

function Minutes({ name, value, usual }) {
  const label = (count) => (count ? t(`forms.reminder.${name}_value`, { length: lengthOf(count) }) : t(`forms.reminder.${name}_none`));
  const options = [...new Set([0, ...usual, Number(value)])].map((count) => ({ value: String(count), label: label(count) }));
  return h(Field, { label: t(`forms.reminder.${name}`), name, options, value });
}

export function lengthOf(minutes) {
  const [unit, size] = [["day", 1440], ["hour", 60]].find(([, each]) => minutes % each === 0) ?? ["minute", 1];
  return format.number(minutes / size, { style: "unit", unit, unitDisplay: "long" });
}

function newValues(day) {
  const soon = nextHour();
  const start = day > soon.date ? { date: day, time: user.value.default_hour.slice(0, 5) } : soon;
  return { ...start, text: "", repeat: "once", before: "0", nag: "0" };
}

function valuesOf({ text, start, repeats, status, before_minutes, nag_minutes, end, place, alerts }) {
  const repeat = repeats ? "kept" : status === "todo" ? "todo" : "once";
  const { date, time: ends } = partsOf(end);
  const details = { place, ends, last_day: date === partsOf(start).date ? "" : date, alerts: alerts.join(", ") };
  return { ...(start ? partsOf(start) : nextHour()), ...details, text, repeat, before: String(before_minutes), nag: String(nag_minutes ?? 0) };
}
