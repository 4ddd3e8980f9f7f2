// What a model saw in a picture, and in which.

import { h, Markdown } from "../kit.js";

export default function PictureCard({ data: { markdown, source } }) {
  return h(".stack", h(Markdown, { tree: markdown }), h("p.muted.small", source));
}
