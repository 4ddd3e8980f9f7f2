// What both pages do: load when shown, ask a stranger for a code, and ask for WeChat notifications.
// A page adds `read(words, session)`, which resolves to its own data.

const { account, call, signIn } = require("./api.js");
const outbox = require("./outbox.js");
const { filled, wordsIn } = require("./words.js");

/** What has been tapped, and is not done and shown yet. */
const underWay = new Set();

module.exports = Behavior({
  data: { words: wordsIn(), loaded: false, unbound: false, problem: "", code: "", grants: null, loads: 0 },

  methods: {
    async onShow() {
      await this.refresh();
      if (this.data.unbound || !outbox.messages().length) return;
      await outbox.flush();
      await this.refresh();
    },

    async load() {
      const loads = this.data.loads + 1;
      this.setData({ loads });
      const session = await call("GET", "/session");
      const words = wordsIn(session.language_chosen ? session.language : undefined);
      const [own, grants] = await Promise.all([/** @type {any} */ (this).read(words, session), call("GET", "/mini-program/grants")]);
      if (loads !== this.data.loads) return; // A later load knows better.
      const text = grants.left ? filled(words.grants, grants) : words.noGrants;
      const shown = grants.template ? { ...grants, text, isShort: grants.left < grants.needed } : null;
      this.setData({ ...own, words, grants: shown, loaded: true, unbound: false, problem: "" });
    },

    /** `load`, with a failure shown on the page. */
    async refresh() {
      await this.load().catch(({ code, message }) => {
        const unbound = code === "mini_program.unbound";
        this.setData(unbound ? { unbound, loaded: false, problem: "" } : { problem: message });
      });
      wx.setTabBarItem({ index: 0, text: this.data.words.chat });
      wx.setTabBarItem({ index: 1, text: this.data.words.today });
    },

    /** Does what a tap asks for, and then shows how things stand. Till then a second tap on `what` is ignored. */
    async act(what, work) {
      if (underWay.has(what)) return;
      underWay.add(what);
      try {
        await work();
      } catch (error) {
        this.tell(error.message || error.errMsg);
      }
      await this.refresh();
      underWay.delete(what);
    },

    tell(content) {
      wx.showModal({ content, showCancel: false, confirmText: this.data.words.ok });
    },

    onCode({ detail }) {
      this.setData({ code: detail.value });
    },

    onBind() {
      const code = this.data.code.trim().slice(0, 100);
      return this.act(`bind ${code}`, async () => {
        await signIn(code);
        this.setData({ code: "" });
      });
    },

    async onUnbind() {
      const { unbind, unbindText, ok, cancel } = this.data.words;
      const { confirm } = await wx.showModal({ title: unbind, content: unbindText, confirmText: ok, cancelText: cancel });
      if (confirm) await this.act("unbind", () => call("DELETE", `/channels/bindings/${account().binding}`));
    },

    /** WeChat asks the user only straight from a tap, so nothing may be awaited first. */
    onAllow() {
      const { grants, words } = this.data;
      return this.act("allow", async () => {
        const answers = await wx.requestSubscribeMessage({ tmplIds: [grants.template] }).catch(({ errMsg }) => {
          throw new Error(`${words.notAllowed} (${errMsg})`);
        });
        if (!answers[grants.template]?.startsWith("accept")) throw new Error(words.notAllowed);
        await call("POST", "/mini-program/grants");
      });
    },
  },
});
