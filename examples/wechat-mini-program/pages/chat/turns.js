// A turn from the server, as the template shows it. Every card is text and buttons, whichever tool made it.

/** @typedef {{label: string, primary?: boolean, text: string, answers?: number}} Button It sends `text`. */

function shownTurn(turn, words) {
  const { id, settles } = turn;
  const said = settles ? `${words.choices[settles.choice] || settles.choice} · ${settles.text}` : turn.text;
  // That note is for plain text. Here an offer keeps its buttons.
  const cards = turn.cards.filter((card) => card.code !== "pending.still");
  return { id, messageId: turn.message_id, said, isAnswered: turn.reply !== null, cards: cards.map((card) => shownCard(card, turn, words)) };
}

function shownCard(card, turn, words) {
  const lines = card.rows.filter((row) => row.line).map((row) => ({
    text: row.line,
    isGone: row.fate === "undone" || row.fate === "deleted",
    since: row.fate === "changed" && row.cells ? [words.fates.changed, ...Object.values(row.cells)].filter(Boolean).join(" · ") : "",
  }));
  const isDeleted = card.rows.length > 0 && card.rows.every((row) => row.fate === "deleted");
  return {
    lines,
    text: card.rest,
    failed: card.status === "failed",
    state: card.undo === "done" ? words.fates.undone : isDeleted ? words.fates.deleted : words.proposals[card.proposal?.state] || "",
    undo: card.undo === "possible" ? { change_id: card.change_id, rows: card.rows.map((row) => row.name) } : null,
    buttons: buttonsOf(card, turn, words),
  };
}

/**
 * An offer's buttons name their message, and work until it is settled. The others name their turn, and so can never
 * answer a later one.
 * @returns {Button[]}
 */
function buttonsOf({ pending, proposal, choices }, turn, words) {
  if (pending) {
    const keys = pending.kind === "offer" ? ["yes", "no", ...pending.choices] : [...pending.choices, "again", "no"];
    return keys.map((key) => ({ label: words.choices[key] || key, primary: key === "yes", text: pending.say[key] }));
  }
  if (!turn.is_awaited) return [];
  if (proposal?.state !== "open") return choices.map(({ label, say }) => ({ label, text: say, answers: turn.id }));
  return [
    { label: words.confirm, primary: true, text: proposal.yes, answers: turn.id },
    { label: words.reject, text: proposal.no, answers: turn.id },
  ];
}

module.exports = { shownTurn };
