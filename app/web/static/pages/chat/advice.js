// Replies that tell the user what to say. A tap on an example puts it in the box.

import { h, Notice, t } from "../../kit.js";

const example = (say) => h("a.chip.example", { href: `?${new URLSearchParams({ say })}` }, say);

/** The text is laid out for a terminal: a topic in the first column, and examples between dots in the second. */
export function Help({ text }) {
  const parts = [];
  for (const line of text.split("\n").filter(Boolean)) {
    const [topic, examples] = line.split(/ {2,}/);
    if (topic) parts.push({ topic, examples: [] });
    parts.at(-1)?.examples.push(...(examples?.split(" · ") ?? []));
  }
  return parts.map(({ topic, examples }) =>
    examples.length ? h(".help-topic", h("h2.card-title", topic), h(".chips", examples.map(example))) : h("p.plain", topic),
  );
}

export function SetModel() {
  return h(Notice, { icon: "sparkle" }, t("chat.model_advice"), " ", h("a", { href: "/admin/model" }, t("chat.set_up_model")));
}
