// Pages that were found or read. The site is shown beside each title, because a page chooses its own.

import { h } from "../kit.js";

export default function PagesCard({ data: { pages } }) {
  return h("ol.sources", pages.filter(({ url }) => /^https?:\/\//i.test(url) && URL.canParse(url)).map(source));
}

function source({ title, url, content }) {
  return h(
    "li",
    h("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, title || url),
    h("p.muted.small.sources-extract", [new URL(url).host, content].filter(Boolean).join(" · ")),
  );
}
