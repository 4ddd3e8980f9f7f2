// The buttons of an offer or an unread message, in the chat and on Today.

import { Button, Field, Form, h, t, useEffect, useRef, useState } from "../kit.js";

/**
 * `onChoose` is given a key of `pending.say`, and `onRewrite` the text that is to be sent in the message's place.
 * `rereads` adds "Read again".
 */
export function PendingButtons({ pending, rereads, busy, onChoose, onRewrite }) {
  const [editing, setEditing] = useState(false);
  async function rewrite(text) {
    await onRewrite(text);
    setEditing(false);
  }
  if (editing) return h(Rewriting, { text: pending.text, onRewrite: rewrite, onCancel: () => setEditing(false) });

  const isOffer = pending.kind === "offer";
  const button = (choice, props, label = t(`pending.choices.${choice}`)) =>
    h(Button, { key: choice, small: true, disabled: busy, onclick: () => onChoose(choice), ...props }, label);
  const question = t(isOffer ? "pending.or_is_it" : "pending.is_it");
  const choices =
    pending.choices.length > 0 &&
    h(".row.wrap", { role: "group", "aria-label": question }, isOffer && h("span.muted.small", question), pending.choices.map((each) => button(each, {})));
  const kind = !isOffer && "quiet";
  const answers = h(
    ".row.wrap",
    isOffer && button("yes", { kind: "primary", icon: "check" }),
    isOffer && button("no", {}, t("pending.no")),
    button("edit", { kind, icon: "edit", onclick: () => setEditing(true) }),
    rereads && button("again", { kind: "quiet", icon: "refresh" }),
    !isOffer && button("no", { kind }),
  );
  return h(".pending-buttons", isOffer ? [answers, choices] : [choices, answers]);
}

function Rewriting({ text, onRewrite, onCancel }) {
  const field = useRef();
  useEffect(() => {
    field.current.value = text;
    field.current.focus();
  }, []);
  const onSubmit = (values) => (values.text.trim() ? onRewrite(values.text.trim()) : field.current.focus());
  const lines = text.split("\n").length;
  return h(
    Form,
    { onSubmit, onCancel, submit: t("pending.send"), class: "pending-rewriting" },
    h(Field, { ref: field, name: "text", label: t("pending.rewrite"), rows: lines > 1 ? lines : null, required: true, maxlength: 4000, autocomplete: "off" }),
  );
}
