import { Empty, format, h, loaded, More, Section, t, useLoad, usePaged } from "../../kit.js";
import { AgendaList, asItem } from "../../rows/reminder.js";

const DAYS_AHEAD = 7;
const MOST_AHEAD = 4;

/** What is overdue from earlier days, today's agenda, and the first few things after it. */
export function Agenda({ today, add }) {
  const agenda = useLoad("/agenda", { start: today, end: format.addDays(today, DAYS_AHEAD + 1) });
  const overdue = usePaged("/reminders", { status: "overdue", limit: 5 });
  const isToday = (item) => format.dayOf(item.start) <= today; // One that began earlier is still under way.
  const items = agenda.data?.items ?? [];
  const owedToday = new Set(items.filter((item) => isToday(item) && item.state).map((item) => item.reminder_id));
  const earlier = (overdue.data ?? []).filter((each) => !owedToday.has(each.id)).map(asItem);
  // A series is named once, or a daily one would fill the list.
  const ahead = items.filter((item, n) => !isToday(item) && !item.state && items.findIndex((x) => x.reminder_id === item.reminder_id) === n);
  const holiday = agenda.data?.holidays.find((each) => each.date === today);

  return [
    earlier.length > 0 && h(Section, { title: t("calendar.overdue") }, h(AgendaList, { items: earlier, dated: true }), h(More, { of: overdue })),
    h(
      Section,
      { title: t("today.agenda"), hint: holiday && (holiday.name || t("calendar.workday")), actions: add },
      loaded(agenda, () =>
        items.some(isToday)
          ? h(AgendaList, { items: items.filter(isToday) })
          : h(".panel", h(Empty, { icon: "sun", title: t("today.free"), text: t("calendar.teach"), examples: t("calendar.examples") })),
      ),
    ),
    ahead.length > 0 &&
      h(
        Section,
        { title: t("today.ahead"), actions: h("a.today-link", { href: "/calendar/agenda" }, t("today.all")) },
        h(AgendaList, { items: ahead.slice(0, MOST_AHEAD), dated: true }),
      ),
  ];
}
