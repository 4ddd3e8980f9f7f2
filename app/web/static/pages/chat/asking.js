// Questions and proposals. A button sends a message that names its turn, so it can never answer a later one.

import { Badge, Button, Field, Form, h, Icon, t, useEffect, useRef, useState } from "../../kit.js";
import { Diff, readPreview } from "../notes/diff.js";
import { Settling } from "./pending.js";

export function Question({ card, answer, busy }) {
  const choice = ({ label, say }, n) =>
    h("button.choice", { type: "button", disabled: !answer || busy, onclick: () => answer(say) }, h("span.choice-number", n + 1), label);
  const drop = h(Button, { kind: "quiet", small: true, disabled: busy, onclick: () => answer(t("chat.never_mind")) }, t("chat.never_mind"));
  return [
    h(".question", { class: answer && "open" }, h(Icon, { name: "question" }), h("p.plain", card.rest)),
    card.choices.length > 0
      ? h(".choices", card.choices.map(choice))
      : answer && h(".row", h("p.muted.small", t("chat.answer_below")), drop),
  ];
}

export function Proposal({ card, answer, busy, onSend }) {
  const [rejecting, setRejecting] = useState(false);
  const { state, yes, no, no_because } = card.proposal ?? {};
  const isOpen = state === "open" && (card.pending || answer);
  const line = (text) => (text.startsWith("· ") ? h("p.proposal-change", text.slice(2)) : h("p.plain", text));
  const { worded, lines } = card.tool === "note_fix" ? readPreview(card.rest) : { worded: card.rest.split("\n") };
  const reject = ({ reason }) => answer(reason.trim() ? no_because.replace("{reason}", () => reason.trim()) : no);
  const buttons = h(
    ".actions",
    h(Button, { disabled: busy, onclick: () => setRejecting(true) }, t("chat.reject")),
    h(Button, { kind: "primary", icon: "check", disabled: busy, onclick: () => answer(yes) }, t("common.confirm")),
  );
  return h(
    "article.card.proposal",
    { class: isOpen && "open" },
    h(
      "header.row",
      h(Icon, { name: "question" }),
      h("h2.grow", t(isOpen ? "chat.proposal.open" : "chat.proposal.title")),
      state && !isOpen && h(Badge, { kind: state === "applied" && "good" }, t(`chat.proposal.${state}`)),
    ),
    h(
      ".card-body",
      worded.map(line),
      lines && h(Diff, { lines }),
      isOpen && card.pending && h(Settling, { pending: card.pending, busy, onSend }),
      isOpen && !card.pending && (rejecting && !busy ? h(Reason, { onSubmit: reject, onCancel: () => setRejecting(false) }) : buttons),
    ),
  );
}

function Reason(props) {
  const field = useRef();
  useEffect(() => field.current.focus(), []);
  return h(
    Form,
    { ...props, submit: t("chat.reject"), danger: true },
    h(Field, { ref: field, name: "reason", label: t("chat.reason"), maxlength: 1000, autocomplete: "off" }),
  );
}
