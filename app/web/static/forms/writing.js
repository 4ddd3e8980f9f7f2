// What every page does around a write: ask about a proposal, show the receipt, and offer to undo that very change.

import { api, confirm, newId, t, toast, useMemo, useRef } from "../kit.js";
import { answering, choose } from "./questions.js";

/** Takes the promise of a write. Gives the answer, or undefined if it was a proposal and the user declined. `actionsFor(answer)` gives more buttons for its toast. */
export async function write(request, actionsFor) {
  const answer = await request.catch(askAbout);
  if (answer?.duplicate_id) return (await settle(answer)) ?? answer;
  if (answer) toast(answer.receipt, { undo: answer.change_id && (() => undo(answer.change_id)), actions: actionsFor?.(answer) });
  return answer;
}

export async function undo(change_id) {
  toast((await api.post("/undo", { change_id })).receipt);
}

/** A new entry that may be one which the ledger has. Left unanswered, it waits among the possible duplicates. */
async function settle({ receipt, duplicate_id }) {
  const keep_both = await choose(receipt, [{ label: t("ledger.duplicates.merge"), value: false }, { label: t("ledger.duplicates.keep"), value: true }]);
  if (keep_both !== undefined) return write(api.post("/ledger/duplicates/settle", { ids: [duplicate_id], keep_both }));
}

async function askAbout(error) {
  if (error.code !== "proposal.needed") throw error;
  const proposal = `/proposals/${encodeURIComponent(error.details.proposal_id)}`;
  if (await confirm({ title: t("forms.proposal"), text: error.message })) return api.post(`${proposal}/confirm`);
  await api.post(`${proposal}/reject`, undefined, { quiet: true });
}

/**
 * The writes of one form, for a new row under `path` or for `row`. Each closes the form with the answer.
 * `opened` is the row as the form first showed it: a reload must not write over what is being typed.
 */
export function useRow(path, row, close, actionsFor) {
  const opened = useMemo(() => row, []);
  const key = useMemo(newId, []); // One for the form, so that Save after a lost answer adds nothing twice.
  const revision = useRef(opened?.revision);
  const address = opened && `${path}/${opened.id}`;

  async function finish(request) {
    const answer = await write(request, actionsFor).catch(explain);
    if (answer) close(answer);
  }

  function explain(error) {
    if (error.code === "call.key_reused") error.message = t("forms.already_saved");
    if (error.code === "call.stale") {
      error.message = t("forms.stale");
      revision.current = null;
    }
    throw error;
  }

  return {
    opened,
    add: (body) => finish(answering((sent) => api.post(path, sent, { key }), body)),
    change: (body) => (Object.keys(body).length ? finish(answering((sent) => api.patch(address, sent, { revision: revision.current }), body)) : close()),
    remove: () => finish(api.delete(address, { revision: revision.current })),
  };
}

/** Only what the user changed is sent, so that it does not undo a change made elsewhere to another field. */
export function differing(values, before) {
  return Object.fromEntries(Object.entries(values).filter(([name, value]) => String(value ?? "") !== String(before[name] ?? "")));
}
