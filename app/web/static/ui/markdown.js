// Markdown, from the tree that the server parsed it into. Only these elements can come of it, and no image.

import { h } from "../core/dom.js";

const TAGS = new Set("p strong em s code pre blockquote ul ol li hr br table thead tbody tr th td".split(" "));

export function Markdown({ tree }) {
  return h(".prose", tree.map(drawn));
}

function drawn(node) {
  if (typeof node === "string") return node;
  const children = (node.children ?? []).map(drawn);
  if (node.tag === "a" && /^(https?:|mailto:)/i.test(node.href)) {
    return h("a", { href: node.href, title: node.href, target: "_blank", rel: "noopener noreferrer" }, children);
  }
  if (/^h[1-6]$/.test(node.tag)) return h("p.prose-heading", { class: node.tag }, children);
  if (node.tag === "table") return h(".table", { tabindex: 0 }, h("table", children));
  if (!TAGS.has(node.tag)) return children;
  return h(node.tag, { start: node.start, class: node.align, tabindex: node.tag === "pre" ? 0 : null }, children);
}
