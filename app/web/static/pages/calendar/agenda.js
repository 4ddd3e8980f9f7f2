import { Empty, format, h, loaded, More, Section, t, useLoad, usePaged, useState } from "../../kit.js";
import { Days } from "../../rows/days.js";
import { AgendaList, asItem, onEachDay } from "../../rows/reminder.js";

const SPANS = [14, 45, 120, 365];

export function Agenda() {
  const [reach, setReach] = useState(0);
  const [start, end] = [format.today(), format.addDays(format.today(), SPANS[reach])];
  const agenda = useLoad("/agenda", { start, end });
  const days = ({ items }) =>
    items.length
      ? h(Days, { items: onEachDay(items, start, end), dayOf: (item) => item.day, draw: (ofDay) => h(AgendaList, { items: ofDay, fold: ofDay[0].day !== start }) })
      : h(Empty, { icon: "calendar", title: t("calendar.nothing"), text: t("calendar.teach"), examples: t("calendar.examples") });
  return h(
    ".calendar-columns.calendar-agenda",
    h(".calendar-side", ["overdue", "todo", "paused"].map((status) => h(Waiting, { key: status, status }))),
    h(
      ".stack",
      loaded(agenda, days),
      h("p.muted.small.calendar-through", t("calendar.through", { day: format.date(format.addDays(end, -1)) })),
      h(More, { of: { more: reach + 1 < SPANS.length && (() => setReach(reach + 1)) } }),
    ),
  );
}

/** What has no place on a coming day. */
function Waiting({ status }) {
  const reminders = usePaged("/reminders", { status, limit: 10 });
  // What fell due today is in the agenda already.
  const items = reminders.data?.map(asItem).filter((item) => !(item.state && item.start && format.dayOf(item.start) === format.today()));
  if (!items?.length && !reminders.more) return null;
  return h(Section, { title: t(`calendar.${status}`) }, h(AgendaList, { items, dated: true }), h(More, { of: reminders }));
}
