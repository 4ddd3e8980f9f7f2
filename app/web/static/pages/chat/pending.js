// Offers and unread messages. Their buttons name the message that they settle, so they work until it is settled.

import { h, Icon, t } from "../../kit.js";
import { PendingButtons } from "../../rows/pending.js";

export function Settling({ pending, busy, onSend }) {
  const onChoose = (choice) => onSend({ text: pending.say[choice], settles: { choice, text: pending.text } });
  function onRewrite(text) {
    onChoose("no");
    onSend({ text });
  }
  return h(PendingButtons, { pending, rereads: pending.kind === "unread", busy, onChoose, onRewrite });
}

export function Unread({ card, busy, onSend }) {
  return [
    h(".question", { class: card.pending && "open" }, h(Icon, { name: "question" }), h("p.plain", card.rest)),
    card.pending && h(Settling, { pending: card.pending, busy, onSend }),
  ];
}

/** What the user's bubble shows in place of "pending 41 yes". */
export function Settled({ choice, text }) {
  return [h("p.said-about", text), h("p", t(`pending.choices.${choice}`))];
}
