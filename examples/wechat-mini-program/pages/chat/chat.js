const { account, call } = require("../../shared/api.js");
const outbox = require("../../shared/outbox.js");
const page = require("../../shared/page.js");
const { filled } = require("../../shared/words.js");
const { shownTurn } = require("./turns.js");

const TURNS_AT_ONCE = 20;
const MOST_TURNS = 200;
const FILE_MEGABYTES = 10;

/** The binding's conversation, until a reply moves to another. */
const threadKey = () => `thread/${account().binding}`;
const thread = () => wx.getStorageSync(threadKey()) || account().thread;

Component({
  behaviors: [page],
  data: { turns: [], unsent: [], held: {}, sending: false, canWrite: false, draft: "", limit: TURNS_AT_ONCE, hasEarlier: false, end: "" },

  lifetimes: {
    attached() {
      outbox.watcher.changed = () => this.showOutbox();
      outbox.watcher.answered = async ({ next_thread, reply }) => {
        if (next_thread) {
          wx.setStorageSync(threadKey(), next_thread);
          wx.showToast({ title: reply, icon: "none" });
        }
        await this.load();
      };
      this.showOutbox();
    },
  },

  observers: {
    /** Scrolls to the end when something is added there. A view scrolls only to an id that is new to it. */
    "turns, unsent"(turns, unsent) {
      const end = `end-${turns[turns.length - 1]?.id}-${unsent.length}`;
      if (end !== this.data.end) wx.nextTick(() => this.setData({ end }));
    },
  },

  methods: {
    async read(words) {
      const { limit } = this.data;
      const { items, next_cursor } = await call("GET", "/chat/turns", { thread: thread(), limit });
      const turns = items.reverse().map((turn) => shownTurn(turn, words));
      this.showOutbox();
      return { turns, hasEarlier: Boolean(next_cursor) && limit < MOST_TURNS };
    },

    /** While a message is in the outbox, it stands in for its turn. */
    showOutbox() {
      const unsent = outbox.messages();
      const held = {};
      for (const { id } of unsent) held[id] = true;
      this.setData({ unsent, held, sending: outbox.isSending(), canWrite: Boolean(account()) });
    },

    onEarlier() {
      this.setData({ limit: this.data.limit + TURNS_AT_ONCE });
      return this.refresh();
    },

    onDraft({ detail }) {
      this.setData({ draft: detail.value });
    },

    onSend() {
      const text = this.data.draft.trim();
      if (!text) return;
      outbox.send({ thread: thread(), text });
      this.setData({ draft: "" });
    },

    onButton({ currentTarget }) {
      const { label, text, answers } = currentTarget.dataset.button;
      const isSecondTap = outbox.messages().some((each) => each.text === text && !each.refusal);
      if (!isSecondTap) outbox.send({ thread: thread(), text, answers, label });
    },

    onUndo({ currentTarget }) {
      const { undo } = currentTarget.dataset;
      return this.act(JSON.stringify(undo), () => call("POST", "/undo", undo));
    },

    async onAttach() {
      const { words } = this.data;
      try {
        const { tapIndex } = await wx.showActionSheet({ itemList: [words.photo, words.file] });
        const { name, path, size } = await (tapIndex === 0 ? choosePhoto() : chooseFile());
        if (size > FILE_MEGABYTES * 2 ** 20) throw new Error(filled(words.tooLarge, { limit: FILE_MEGABYTES }));
        outbox.send({ thread: thread(), text: this.data.draft.trim(), file: name }, path);
        this.setData({ draft: "" });
      } catch (error) {
        if (!error.errMsg?.includes("cancel")) this.tell(error.message || error.errMsg);
      }
    },

    onRetry({ currentTarget }) {
      outbox.retry(currentTarget.dataset.id);
    },

    onRemove({ currentTarget }) {
      outbox.remove(currentTarget.dataset.id);
      return this.refresh();
    },
  },
});

async function choosePhoto() {
  const { tempFiles } = await wx.chooseMedia({ count: 1, mediaType: ["image"], sizeType: ["compressed"] });
  const [{ tempFilePath: path, size }] = tempFiles;
  return { name: `photo.${path.split(".").pop()}`, path, size };
}

async function chooseFile() {
  return (await wx.chooseMessageFile({ count: 1, type: "all" })).tempFiles[0];
}
