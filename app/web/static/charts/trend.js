import { format, h, useState } from "../kit.js";

const MOST_TICKS = 6;
const WIDEST = 7; // In percent of the chart, so that three columns are not three slabs.

/**
 * Columns along time. `points` are {key, label, value, text, tick}, where `tick` is a shorter label for the axis.
 * A pointer or the arrow keys read one out, and to a screen reader it is a slider. Enter or a click calls `onPick`.
 * The one read out at first is the highest, or with `latest` the last.
 */
export function Trend({ label, points, onPick, latest }) {
  const [held, setHeld] = useState(null);
  if (!points.length) return null;
  const values = points.map((point) => point.value);
  const at = held < points.length && held !== null ? held : latest ? points.length - 1 : values.indexOf(Math.max(...values));
  const [top, bottom] = [roundedUp(Math.max(0, ...values)), Math.min(0, ...values)];
  const y = (value) => (100 * (top - value)) / (top - bottom);
  const slot = 100 / points.length;
  const width = Math.min(0.68 * slot, WIDEST);

  function under({ currentTarget, clientX }) {
    const box = currentTarget.getBoundingClientRect();
    return within(Math.floor((points.length * (clientX - box.left)) / box.width), points);
  }

  function onkeydown(event) {
    const next = { ArrowLeft: at - 1, ArrowDown: at - 1, ArrowRight: at + 1, ArrowUp: at + 1, Home: 0, End: Infinity }[event.key];
    if (event.key === "Enter") onPick?.(points[at]);
    if (next === undefined) return;
    event.preventDefault();
    setHeld(within(next, points));
  }

  const column = (point, index) =>
    point.value !== 0 &&
    h("rect.trend-column", {
      class: [index === at && "chosen", point.value < 0 && "below"],
      x: `${(index + 0.5) * slot - width / 2}%`,
      y: `${Math.min(y(point.value), y(0) - (point.value > 0 ? 1 : 0))}%`,
      width: `${width}%`,
      height: `${Math.max(1, Math.abs(y(point.value) - y(0)))}%`,
      rx: 2,
    });
  const rule = (value) => h("line", { x1: 0, x2: "100%", y1: `${y(value)}%`, y2: `${y(value)}%`, class: value ? "faint" : null });
  const every = Math.ceil(points.length / MOST_TICKS);
  const tick = (point, index) => index % every === 0 && h("text", { x: `${(index + 0.5) * slot}%`, y: "100%", dy: 16 }, point.tick ?? point.label);
  const slider = {
    role: "slider",
    tabindex: 0,
    "aria-label": label,
    "aria-valuemin": 0,
    "aria-valuemax": points.length - 1,
    "aria-valuenow": at,
    "aria-valuetext": `${points[at].label}: ${points[at].text}`,
    onkeydown,
    onpointermove: (event) => setHeld(under(event)),
    onpointerdown: (event) => setHeld(under(event)),
    // A finger has no hover, so its tap only reads the column out.
    onpointerup: (event) => event.pointerType === "mouse" && onPick?.(points[under(event)]),
  };
  return h(
    ".trend",
    h(".trend-reading", { "aria-hidden": true }, h("span.muted", points[at].label), h("span.amount", points[at].text)),
    h(
      ".trend-plot",
      slider,
      h(
        "svg",
        { "aria-hidden": true },
        [top, top / 2, 0].map(rule),
        h("text.trend-scale", { x: "100%", y: 0, dy: -5 }, format.number(top, { notation: "compact" })),
        points.map(column),
        points.map(tick),
      ),
    ),
  );
}

function within(index, points) {
  return Math.min(points.length - 1, Math.max(0, index));
}

function roundedUp(value) {
  const unit = 10 ** Math.floor(Math.log10(value || 1));
  return unit * [1, 1.5, 2, 3, 4, 5, 6, 8, 10].find((step) => step * unit >= value);
}
