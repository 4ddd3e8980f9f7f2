// One conversation: what the server has stored, and after it the messages that are on their way.

import { Button, format, h, loaded, navigate, t, useEffect, useLoad, usePaged, useRef, useState, useStore } from "../../kit.js";
import { Composer, draft } from "./composer.js";
import { addressOf } from "./conversations.js";
import { Exchange } from "./exchange.js";
import { basesInUse } from "./knowledge.js";
import { discard, isUnderWay, outbox, send } from "./outbox.js";
import { Welcome } from "./welcome.js";

const STILL_RUNNING = 5 * 60_000;
const FAR_UP = 400;

export function Thread({ thread, say }) {
  const turns = usePaged("/chat/turns", { thread, limit: 30 });
  const options = useLoad("/chat/options", {}, { live: false }).data;
  const mine = useStore(outbox).filter((each) => each.thread === thread);
  const [scroller, [isFarUp, setFarUp]] = [useRef(), useState(false)];
  const running = mine.find(isUnderWay);

  useEffect(() => {
    if (!say) return;
    draft(thread, say);
    navigate(addressOf(thread), { replace: true });
  }, [say]);
  useEffect(() => turns.data && catchUp(thread, turns.data, options), [turns.first]);
  const announced = useArrivals(mine);

  // The scroller runs from the bottom up, so the end is at 0 and stays in view as replies grow.
  const toEnd = () => scroller.current.scrollTo({ top: 0 });
  function onSend(message) {
    send(thread, { ...message, bases: basesInUse(options) });
    toEnd();
  }

  const exchanges = merged(turns.data ?? [], mine);
  const earlier = turns.more && h(".more", h(Button, { kind: "quiet", small: true, icon: "up", onclick: turns.more }, t("chat.earlier")));
  const shown = (each, n) => [
    dayLine(each, exchanges[n - 1]),
    h(Exchange, { key: each.id, ...each, thread, busy: Boolean(running), onSend }),
  ];
  const content = exchanges.length
    ? [earlier, exchanges.flatMap(shown)]
    : loaded(turns, () => h(Welcome, { onPick: (text) => draft(thread, text) }));
  return [
    h(
      ".thread",
      { ref: scroller, role: "region", tabindex: 0, "aria-label": t("chat.messages"), onscroll: () => setFarUp(scroller.current.scrollTop < -FAR_UP) },
      h(".thread-column", content),
    ),
    h("p.unseen", { role: "status" }, announced),
    h(".thread-end", isFarUp && h(Button, { icon: "down", label: t("chat.to_end"), onclick: toEnd })),
    h(Composer, { thread, options, running, onSend }),
  ];
}

/** Oldest first, as {id, turn, message, at}. The server's answered turn is newer than anything kept here. */
function merged(stored, mine) {
  const all = new Map(stored.toReversed().map((turn) => [turn.message_id, { id: turn.message_id, turn }]));
  for (const message of mine) {
    const { id } = message;
    if (all.get(id)?.turn.reply == null) all.set(id, { id, turn: message.turn ?? all.get(id)?.turn, message });
  }
  return [...all.values()].map((each) => ({ ...each, at: each.turn?.at ?? format.now() }));
}

function dayLine({ at }, before) {
  const day = format.dayOf(at);
  return (!before || format.dayOf(before.at) !== day) && h("p.thread-day", { key: `day ${day}` }, format.day(day));
}

/** Lets go of messages that the server's list has taken over, and follows a turn that is running for another client. */
function catchUp(thread, stored, options) {
  for (const { id, state, turn } of outbox.value.filter((each) => each.thread === thread && !isUnderWay(each))) {
    const isStored = stored.some((each) => each.message_id === id && each.reply !== null);
    if (isStored || (state === "answered" && format.now() - new Date(turn.at) > STILL_RUNNING)) discard(id);
  }
  const [last] = stored;
  const isRunning = last?.reply === null && format.now() - new Date(last.at) < STILL_RUNNING;
  if (isRunning && !outbox.value.some((each) => each.id === last.message_id)) {
    send(thread, { id: last.message_id, text: last.text, bases: basesInUse(options) });
  }
}

/** The latest reply to a message sent from here, for a screen reader. One that changes conversation is followed. */
function useArrivals(mine) {
  const latest = useRef(null);
  const seen = useRef(new Set(mine.filter((each) => each.turn).map((each) => each.id)));
  latest.current = mine.findLast((each) => each.turn && !seen.current.has(each.id))?.turn ?? latest.current;
  useEffect(() => latest.current?.next_thread && navigate(addressOf(latest.current.next_thread)), [latest.current?.id]);
  return latest.current?.reply;
}
