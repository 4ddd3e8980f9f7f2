// Changed lines. Where one line took another's place, the stretch in which they differ is marked too.

import { h, t } from "../../kit.js";

const TAGS = { added: "ins", removed: "del", kept: "span", gap: "span" };

export function Diff({ lines }) {
  if (!lines.length) return h("p.muted", t("notes.no_changes"));
  const others = counterparts(lines);
  return h(".note-diff", lines.map(({ kind, text }, at) => h(TAGS[kind], { class: kind }, marked(text, others.get(at)))));
}

/** A fix's preview, as the lines that a proposal words and the diff that follows them. */
export function readPreview(text) {
  const all = text.split("\n");
  const isDiff = (line) => /^[-+ ]( |$)/.test(line);
  const kindOf = (line) => (line === "  ⋯" ? "gap" : { "+": "added", "-": "removed", " ": "kept" }[line[0]]);
  const lines = all.filter(isDiff).map((line) => ({ kind: kindOf(line), text: kindOf(line) === "gap" ? "" : line.slice(2) }));
  return { worded: all.filter((line) => !isDiff(line)), lines };
}

/** Each line's other side, in the runs where as many lines were added as removed. */
function counterparts(lines) {
  const others = new Map();
  const kinds = lines.map(({ kind }) => kind[0]).join("");
  for (const { index, 1: removed, 2: added } of kinds.matchAll(/(r+)(a*)/g)) {
    if (removed.length !== added.length) continue;
    for (let old = index; old < index + removed.length; old++) {
      others.set(old, lines[old + added.length].text).set(old + added.length, lines[old].text);
    }
  }
  return others;
}

function marked(text, other) {
  if (other === undefined) return text;
  const [own, theirs] = [text, other].map((each) => each.match(/[A-Za-z0-9]+|[^]/gu) ?? []);
  const most = Math.min(own.length, theirs.length);
  let [start, end] = [0, 0];
  while (start < most && own[start] === theirs[start]) start++;
  while (start + end < most && own.at(-1 - end) === theirs.at(-1 - end)) end++;
  const [before, within, after] = [own.slice(0, start), own.slice(start, own.length - end), own.slice(own.length - end)];
  return [before.join(""), within.length > 0 && h("mark", within.join("")), after.join("")];
}
