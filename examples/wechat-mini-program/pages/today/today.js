const { call } = require("../../shared/api.js");
const page = require("../../shared/page.js");

const DAYS_AHEAD = 7;

Component({
  behaviors: [page],
  data: { user: "", sections: [], totals: [], receipt: null, drafts: {} },

  methods: {
    async read(words, session) {
      // The server's times are in the user's own zone, which need not be the phone's.
      const today = session.now.slice(0, 10);
      const [year, month, day] = today.split("-").map(Number);
      const [agenda, overdue, lists, summary, categories] = await Promise.all([
        call("GET", "/agenda", { start: today, end: isoDay(year, month, day + DAYS_AHEAD + 1) }),
        call("GET", "/reminders", { status: "overdue" }),
        call("GET", "/lists"),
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
        ...listsOf(lists, words),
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

    onDraft({ currentTarget, detail }) {
      this.setData({ drafts: { ...this.data.drafts, [currentTarget.dataset.title]: detail.value } });
    },

    /** On a named list, commas part items. An item that is there already is not added again, so a retry is safe. */
    onAdd({ currentTarget }) {
      const { name, title } = currentTarget.dataset;
      const texts = (this.data.drafts[title] || "").split(name ? /[\n,，、]/ : "\n").filter((each) => each.trim());
      return this.act(`add ${title}`, async () => {
        for (const text of texts) await call("POST", "/lists/items", { text, list_name: name });
        this.setData({ drafts: { ...this.data.drafts, [title]: "" } });
      });
    },

    onClear({ currentTarget }) {
      const { ok, cancel } = this.data.words;
      return this.act("clear", async () => {
        const receipt = await call("POST", "/lists/clear", { list_name: currentTarget.dataset.name }).catch(async (error) => {
          if (error.code !== "proposal.needed") throw error;
          const { confirm } = await wx.showModal({ content: error.message, confirmText: ok, cancelText: cancel });
          const answer = await call("POST", `/proposals/${encodeURIComponent(error.details.proposal_id)}/${confirm ? "confirm" : "reject"}`);
          return confirm ? answer : null;
        });
        this.setData({ receipt });
      });
    },

    onUndo() {
      return this.act("undo", async () => {
        await call("POST", "/undo", { change_id: this.data.receipt.change_id });
        this.setData({ receipt: null });
      });
    },
  },
});

/** A section for the to-do list, and one for each named list. */
function listsOf({ items, left_out }, words) {
  const shown = ({ id, text, detail, done, late }) => ({ id, text, when: detail, state: done ? "done" : late ? "overdue" : null, canFinish: !done });
  return [...new Set(["", ...items.map((each) => each.list_name)])].map((name) => {
    const own = items.filter((each) => each.list_name === name).map(shown);
    return { title: name || words.todos, name, items: own, isList: true, isAlwaysShown: true, canClear: own.some((each) => each.canFinish), hasMore: !name && left_out > 0 };
  });
}

/** A day or a month past the last runs over into the next month or year. */
function isoDay(year, month, day) {
  return new Date(Date.UTC(year, month - 1, day)).toISOString().slice(0, 10);
}
