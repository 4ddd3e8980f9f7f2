import { Button, Empty, format, h, loaded, Section, setQuery, t, useEffect, useLoad, useRef } from "../../kit.js";
import { AgendaList, onEachDay } from "../../rows/reminder.js";
import { Stepper } from "../ledger/filters.js";
import { firstDay, spanOf } from "../ledger/periods.js";

const MOST_IN_CELL = 3;
const MOVES = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -7, ArrowDown: 7 };

const show = (day) => setQuery({ day: day === format.today() ? null : day });

export function Month({ day }) {
  const month = day.slice(0, 7);
  const weeks = weeksOf(month);
  const [start, end] = [weeks[0][0], format.addDays(weeks.at(-1)[6], 1)];
  const agenda = useLoad("/agenda", { start, end });
  const items = Map.groupBy(onEachDay(agenda.data?.items ?? [], start, end), (item) => item.day);
  const holidays = new Map(agenda.data?.holidays.map((each) => [each.date, each]));
  const turn = (next) => show(format.today().startsWith(next) ? format.today() : firstDay(next));
  const ofDay = () =>
    items.has(day)
      ? h(AgendaList, { items: items.get(day) })
      : h(".panel", h(Empty, { icon: "calendar", title: t("calendar.nothing"), text: t("calendar.teach"), examples: t("calendar.examples") }));
  return h(
    ".calendar-columns",
    h(
      ".section",
      h(".row.calendar-head", h(Stepper, { period: month, onChange: turn }), h(Button, { small: true, onclick: () => show(format.today()) }, t("common.today"))),
      h(Grid, { weeks, day, items, holidays }),
    ),
    h(Section, { title: format.day(day), hint: holidayName(holidays.get(day)) }, loaded(agenda, ofDay), items.has(day) && h(FreeTime, { key: day, day })),
  );
}

function FreeTime({ day }) {
  const { data } = useLoad("/agenda/free", { day });
  const stretches = data?.map(({ start, end }) => `${format.time(start)} – ${format.time(end)}`).join(" · ");
  return stretches ? h("p.muted.small", t("calendar.free", { stretches })) : null;
}

function Grid({ weeks, day, items, holidays }) {
  const [grid, moved] = [useRef(), useRef(false)];
  useEffect(() => {
    if (moved.current) grid.current.querySelector('[aria-pressed="true"]').focus();
    moved.current = false;
  }, [day]);

  function onkeydown(event) {
    if (!(event.key in MOVES)) return;
    event.preventDefault();
    moved.current = true;
    show(format.addDays(day, MOVES[event.key]));
  }

  const heading = (date) => h("th", { scope: "col" }, format.formatted(date, { weekday: "short" }));
  const cell = (date) => h("td", { key: date }, h(Cell, { date, chosen: day, items: items.get(date) ?? [], holiday: holidays.get(date) }));
  return h(
    ".calendar-grid",
    h(
      "table",
      { ref: grid, "aria-label": format.month(day), onkeydown },
      h("thead", h("tr", weeks[0].map(heading))),
      h("tbody", weeks.map((week) => h("tr", { key: week[0] }, week.map(cell)))),
    ),
  );
}

function Cell({ date, chosen, items, holiday }) {
  // What happens once says more about a day than what happens on every one.
  const shown = items.toSorted((a, b) => a.repeats - b.repeats).slice(0, MOST_IN_CELL);
  const facts = [format.date(date, { weekday: true }), holidayName(holiday), items.length > 0 && t("calendar.count", { count: items.length })];
  return h(
    "button.calendar-day",
    {
      type: "button",
      class: date.slice(0, 7) !== chosen.slice(0, 7) && "outside",
      tabindex: date === chosen ? 0 : -1,
      "aria-label": facts.filter(Boolean).join(", "),
      "aria-pressed": date === chosen,
      "aria-current": date === format.today() ? "date" : null,
      onclick: () => show(date),
    },
    h(
      "span.calendar-top",
      h("span.calendar-number", Number(date.slice(8))),
      holiday && h("span.calendar-holiday", { class: holiday.workday && "worked" }, holiday.name || t("calendar.workday_short")),
    ),
    h("span.calendar-marks", shown.map((item) => h("span.calendar-mark", { class: [item.state, item.repeats && "repeats"] }, h("span", item.text)))),
    items.length > shown.length && h("span.calendar-rest", `+${items.length - shown.length}`),
  );
}

function holidayName(holiday) {
  return holiday && (holiday.name || t("calendar.workday"));
}

/** Weeks start on Monday, as they do in everything that Daykeeper reads. */
function weeksOf(month) {
  const { start, end } = spanOf(month);
  const weeks = [];
  for (let monday = format.addDays(start, -((new Date(start).getUTCDay() + 6) % 7)); monday < end; monday = format.addDays(monday, 7)) {
    weeks.push(Array.from({ length: 7 }, (_, offset) => format.addDays(monday, offset)));
  }
  return weeks;
}
