// A message and its reply, at any stage.

import { Button, format, h, Icon, Markdown, Notice, t } from "../../kit.js";
import { Card } from "./card.js";
import { Lookups } from "./lookups.js";
import { discard, send, stop } from "./outbox.js";
import { Settled } from "./pending.js";
import { Share } from "./sharing.js";

const CLIP = /(?:^| )📎 /;

/** `turn` is what the server has, and `message` what the outbox has. `busy` is whether the thread waits for a reply. */
export function Exchange({ thread, turn, message, at, busy, onSend }) {
  const answer = turn?.is_awaited && ((text) => onSend({ text, answers: turn.id }));
  const shown = (card) => h(Card, { card, answer, busy, onSend });
  const reply =
    turn?.reply != null
      ? [h(Lookups, { lookups: turn.lookups }), inOrder(turn).map(shown)]
      : message
        ? h(UnderWay, { message })
        : h(CutOff, { message: { thread, id: turn.message_id, text: turn.text } });
  return h(".exchange", { class: message && "fresh" }, h(Said, { turn, message, at }), h(".reply", reply));
}

/** The end of a reply is what stays in view, so among several files those that failed come last. */
function inOrder({ text, cards }) {
  return text.split(CLIP).length > 2 ? cards.toSorted((a, b) => (a.status === "failed") - (b.status === "failed")) : cards;
}

function Said({ turn, message, at }) {
  // The transcript names a message's files after its text.
  const [text, ...names] = turn ? turn.text.split(CLIP) : [message.text, ...message.files.map((each) => each.name)];
  const isVoice = message?.files.some((each) => each.media_type.startsWith("audio/"));
  const file = (name) => h("span.said-file", h(Icon, { name: isVoice ? "microphone" : "attach" }), h("span.truncate", name));
  const settles = (turn ?? message).settles;
  if (!text && !names.length) return null;
  return h(
    ".said",
    turn && h(Share, { turn }),
    h("time", { datetime: new Date(at).toISOString() }, format.time(at)),
    h(".said-bubble", h("span.unseen", t("chat.you")), settles ? h(Settled, settles) : text && h("p", text), names.map(file)),
  );
}

function UnderWay({ message }) {
  const { thread, id, state, progress, error } = message;
  if (state === "refused") {
    const retry = !message.answers && h(Button, { small: true, onclick: () => send(thread, message) }, t("common.retry"));
    const drop = h(Button, { small: true, kind: "quiet", onclick: () => discard(id) }, t("common.remove"));
    return [h(Notice, { kind: "error" }, error), h(".row", retry, drop)];
  }
  if (state === "queued") {
    const cancel = h(Button, { small: true, kind: "quiet", onclick: () => discard(id) }, t("common.cancel"));
    return h(".working", h(Icon, { name: "clock" }), t("chat.queued"), cancel);
  }
  const doing = progress?.tool ? `${progress.tool}…` : h("span.unseen", t("chat.working"));
  return [
    progress?.text && h(Markdown, { tree: progress.markdown }),
    state === "retrying"
      ? h(".working", h(Icon, { name: "offline" }), t("chat.retrying"))
      : h(".working", h("span.working-dots", h("i"), h("i"), h("i")), doing),
  ];
}

function CutOff({ message }) {
  return [
    h(Notice, { kind: "warning" }, t("chat.cut_off")),
    h(
      ".row",
      h(Button, { small: true, onclick: () => send(message.thread, message) }, t("chat.finish")),
      h(Button, { small: true, kind: "quiet", onclick: () => stop(message) }, t("chat.leave")),
    ),
  ];
}
