import { h } from "../kit.js";

export default function Draw({ data: { title, drawn } }) {
  return [h("p.small.muted", title), h("ol.draw", drawn.map((each, index) => h("li", { key: index }, each)))];
}
