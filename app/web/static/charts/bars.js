import { format, h } from "../kit.js";

/**
 * Parts of a whole, each a line of text with its bar. `points` are {key, label, value, text, colour}, where `text` is
 * the value as it is read and `colour` a number from 1 to 8. With `onPick` each is a button.
 */
export function Bars({ label, points, onPick }) {
  const sizes = points.map((point) => Math.max(0, point.value));
  const [most, total] = [Math.max(...sizes) || 1, sizes.reduce((sum, size) => sum + size, 0) || 1];
  const bar = (point, index) =>
    h(
      "li",
      { key: point.key ?? point.label },
      h(
        onPick ? "button.bar" : ".bar",
        onPick ? { type: "button", onclick: () => onPick(point) } : {},
        h("span.truncate", point.label),
        h("span.bar-share", sizes[index] > 0 && format.percent(sizes[index] / total)),
        h("span.amount", point.text),
        h(
          "svg",
          { "aria-hidden": true, style: { color: `var(--chart-${point.colour ?? 1})` } },
          h("rect.bar-track", { width: "100%", height: "100%", rx: 3 }),
          sizes[index] > 0 && h("rect", { width: `${Math.max(1.5, (100 * sizes[index]) / most)}%`, height: "100%", rx: 3 }),
        ),
      ),
    );
  return h("ul.bars", { "aria-label": label }, points.map(bar));
}
