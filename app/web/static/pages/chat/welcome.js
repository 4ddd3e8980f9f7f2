// An empty conversation shows what can be said.

import { h, Icon, Mark, t, user } from "../../kit.js";

const TOPICS = { record: "ledger", remind: "bell", remember: "memory", ask: "chart" };

export function Welcome({ onPick }) {
  const { name } = user.value;
  const example = ([topic, icon]) => {
    const text = t(`chat.welcome.${topic}.say`);
    return h(
      "button.welcome-example",
      { type: "button", onclick: () => onPick(text) },
      h("span.item-icon", h(Icon, { name: icon })),
      h("span.grow", h("span.item-detail", t(`chat.welcome.${topic}.title`)), h("span.item-title", text)),
    );
  };
  return h(
    ".welcome",
    h(Mark),
    h("h2", name ? t("chat.welcome.named", { name }) : t("chat.welcome.title")),
    h("p.muted", t("chat.welcome.text")),
    h(".welcome-examples", Object.entries(TOPICS).map(example)),
  );
}
