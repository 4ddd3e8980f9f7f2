// Which card a piece of a reply gets.

import { h, Icon, Markdown, Notice, t } from "../../kit.js";
import { Help, SetModel } from "./advice.js";
import { Proposal, Question } from "./asking.js";
import { Unread } from "./pending.js";
import { Receipt } from "./receipt.js";
import { hasOwnCard, Result } from "./result.js";

/** `answer` sends a button's message, if this reply is still the one that awaits one. */
export function Card({ card, answer, busy, onSend }) {
  if (card.proposal_id) return h(Proposal, { card, answer, busy, onSend });
  if (card.code === "pending.unread") return h(Unread, { card, busy, onSend });
  if (card.status === "question") return h(Question, { card, answer, busy });
  if (card.status === "failed") return h(Notice, { kind: "warning" }, card.text);
  if (card.markdown) return h(Markdown, { tree: card.markdown });
  if (card.code === "voice.heard") return h("p.heard", h(Icon, { name: "microphone" }), card.text.replace("🎤", t("chat.heard")));
  if (card.code === "footnote") return null; // For plain text. Here the tool's own card names its sources.
  if (card.code === "pending.still") return null; // For plain text. Here the offer keeps its buttons.
  if (card.code === "model.set_one") return h(SetModel);
  if (card.code === "set.help") return h(Help, { text: card.text });
  if (!card.tool) return h("p.plain", card.text);
  return h(card.rows.some((row) => row.line) && !hasOwnCard(card.data) ? Receipt : Result, { card });
}
