const { call } = require("../../shared/api.js");
const page = require("../../shared/page.js");

const DAYS_AHEAD = 7;

Component({
  behaviors: [page],
  data: { user: "", sections: [], totals: [], receipt: null },

  methods: {
    async read(words, session) {
      // The server's times are in the user's own zone, which need not be the phone's.
      const today = session.now.slice(0, 10);
      const [year, month, day] = today.split("-").map(Number);
      const [agenda, overdue, todos, summary, categories] = await Promise.all([
        call("GET", "/agenda", { start: today, end: isoDay(year, month, day + DAYS_AHEAD + 1) }),
        call("GET", "/reminders", { status: "overdue" }),
        call("GET", "/reminders", { status: "todo" }),
        call("GET", "/ledger/summary", { start: isoDay(year, month, 1), end: isoDay(year, month + 1, 1) }),
        call("GET", "/ledger/categories"),
      ]);
      const when = (start) => [start.startsWith(today) ? "" : start.slice(5, 10), start.slice(11, 16) || words.allDay].join(" ").trim();
      const occurrence = ({ reminder_id, text, start, state, actions }) => ({ id: reminder_id, text, when: when(start), state, canFinish: actions.includes("done") });
      const reminder = ({ id, text, fired_at }) => ({ id, text, when: fired_at ? when(fired_at) : "", canFinish: true });

      const todays = agenda.items.filter((each) => each.start.slice(0, 10) <= today);
      const earlier = overdue.items.filter(({ id }) => !todays.some((each) => each.reminder_id === id && each.state));
      const sections = [
        { title: words.overdue, items: earlier.map(reminder), hasMore: Boolean(overdue.next_cursor) },
        { title: words.agenda, items: todays.map(occurrence), isAlwaysShown: true },
        { title: words.todos, items: todos.items.map(reminder), hasMore: Boolean(todos.next_cursor) },
        { title: words.ahead, items: agenda.items.filter((each) => !todays.includes(each)).map(occurrence) },
      ];
      const nameOf = (key) => categories.items.find((each) => each.key === key)?.name || key;
      const totals = summary.totals.map(({ currency, spent, by_category }) => ({
        currency,
        spent,
        parts: Object.entries(by_category).map(([key, amount]) => ({ name: nameOf(key), amount })),
      }));
      return { user: session.name || session.id, sections: sections.filter((each) => each.items.length || each.isAlwaysShown), totals };
    },

    onHide() {
      this.setData({ receipt: null });
    },

    onDone({ currentTarget }) {
      const path = `/reminders/${currentTarget.dataset.id}/done`;
      return this.act(path, async () => this.setData({ receipt: await call("POST", path) }));
    },

    onUndo() {
      return this.act("undo", async () => {
        await call("POST", "/undo", { change_id: this.data.receipt.change_id });
        this.setData({ receipt: null });
      });
    },
  },
});

/** A day or a month past the last runs over into the next month or year. */
function isoDay(year, month, day) {
  return new Date(Date.UTC(year, month - 1, day)).toISOString().slice(0, 10);
}
