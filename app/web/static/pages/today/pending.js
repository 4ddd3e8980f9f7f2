// Offers and unread messages, until they are settled. Each is settled by a message in its own conversation.

import { undo } from "../../forms/writing.js";
import { api, Badge, Button, format, h, List, navigate, Section, t, toast, useLoad, useState } from "../../kit.js";
import { PendingButtons } from "../../rows/pending.js";

const FIRST_SHOWN = 3;

export function Pending() {
  const items = useLoad("/pending").data?.items ?? [];
  const [showsAll, setShowsAll] = useState(false);
  if (!items.length) return null;

  const shown = showsAll ? items : items.slice(0, FIRST_SHOWN);
  const more = h(Button, { kind: "quiet", icon: "down", onclick: () => setShowsAll(true) }, t("common.show_more"));
  return h(
    Section,
    { title: t("pending.title") },
    h(List, shown.map((pending) => h(Message, { key: pending.id, pending }))),
    shown.length < items.length && h(".more", more),
  );
}

function Message({ pending }) {
  const [busy, setBusy] = useState(false);
  const say = (text) => api.post("/chat/messages", { thread: pending.thread, text });

  async function onChoose(choice) {
    setBusy(true);
    show(await say(pending.say[choice]).finally(() => setBusy(false)));
  }

  async function onRewrite(text) {
    const dismissal = await say(pending.say.no);
    show(dismissal.cards.some((card) => card.code === "pending.gone") ? dismissal : await say(text));
  }

  return h(
    "li.item.today-pending",
    h(".row", h("p.item-title.grow.lines", pending.text), h(Badge, { kind: "warning" }, t(`pending.${pending.kind}`))),
    h("p.item-detail", format.dateTime(pending.at)),
    pending.preview.map((line) => h("p.proposal-change", line)),
    h(PendingButtons, { pending, rereads: true, busy, onChoose, onRewrite }),
  );
}

/** A receipt or a notice is a toast. A question, a list or a model's words need the chat. */
function show({ thread, reply, cards, awaiting }) {
  const isBrief = (card) => card.status !== "question" && (card.change_id || card.code);
  if (awaiting || !cards.every(isBrief)) return navigate(`/chat/${encodeURIComponent(thread)}`);
  const changes = [...new Set(cards.map((card) => card.change_id).filter(Boolean))];
  const kind = cards.some((card) => card.status === "failed") ? "error" : undefined;
  toast(reply, { kind, undo: changes.length === 1 && (() => undo(changes[0])) });
}
