// What a model saw in a picture, and in which.

import { h } from "../kit.js";

export default function PictureCard({ data: { answer, source } }) {
  return h(".stack", h("p.plain", answer), h("p.muted.small", source));
}
