// What the server asks instead of guessing, as a sheet of its choices.

import { Button, h, openSheet, t } from "../kit.js";

/**
 * Gives the chosen value, or undefined if the sheet was closed.
 * @param {string} text
 * @param {{label: string, value: unknown}[]} choices
 */
export function choose(text, choices) {
  return openSheet({ title: t("forms.question") }, (/** @type {(value: unknown) => void} */ close) => [
    h("p.lines", text),
    h(".stack", choices.map(({ label, value }) => h(Button, { key: label, onclick: () => close(value) }, label))),
  ]);
}

/**
 * Sends `body`, and again with the answer to each question that comes back. Gives undefined if one is left unanswered.
 * @param {(body: object) => Promise<any>} send
 * @param {object} body
 * @returns {Promise<any>}
 */
export function answering(send, body) {
  return send(body).catch(async (error) => {
    const { option, choices = [] } = error.code === "call.question" ? error.details : {};
    if (!choices.length) throw error;
    // The message ends with the same choices, one to a line.
    const value = await choose(error.message.split("\n").slice(0, -choices.length).join("\n"), choices);
    return value === undefined ? undefined : answering(send, { ...body, [option]: value });
  });
}
