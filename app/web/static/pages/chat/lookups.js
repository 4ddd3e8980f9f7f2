// What a model looked up before it answered.

import { h, Icon, t } from "../../kit.js";
import { hasOwnCard, Result } from "./result.js";

export function Lookups({ lookups }) {
  const link = (href) => h("a.truncate", { href, target: "_blank", rel: "noopener noreferrer" }, href.replace(/^https?:\/\//, ""));
  const step = ({ title, about, links }) =>
    h("li", h("p", h("strong", title), " ", about), links.filter((href) => /^https?:\/\//.test(href)).map(link));
  const titles = [...new Set(lookups.map((each) => each.title))].join(" · ");
  return (
    lookups.length > 0 && [
      h(
        "details.lookups",
        h("summary", { title: t("chat.lookups") }, h(Icon, { name: "search" }), h("span.truncate", titles), h(Icon, { name: "down" })),
        h("ol", lookups.map(step)),
      ),
      lookups.filter((each) => hasOwnCard(each.data)).map((each) => h(Result, { card: { ...each, text: "", rows: [] } })),
    ]
  );
}
