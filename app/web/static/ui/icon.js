// Line icons on a 24 by 24 grid, each one path.

import { h } from "../core/dom.js";

const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const dot = (x, y) => ring(x, y, 0.4);
const box = (x, y, width, height, r = 2.5) =>
  `M${x + r} ${y}h${width - 2 * r}q${r} 0 ${r} ${r}v${height - 2 * r}q0 ${r} ${-r} ${r}h${2 * r - width}` +
  `q${-r} 0 ${-r} ${-r}v${2 * r - height}q0 ${-r} ${r} ${-r}z`;
const CIRCLE = ring(12, 12, 8.5);
const SHEET = "M13.5 3.5H8q-2.5 0-2.5 2.5v12q0 2.5 2.5 2.5h8q2.5 0 2.5-2.5V8.5zM13.5 3.5v5h5";
const BOOK = "M12 6.5Q9 4 3.5 5v13q5.5-1 8.5 1.5 3-2.5 8.5-1.5V5Q15 4 12 6.5zv13";

const PATHS = {
  today: "M7 15a5 5 0 0 1 10 0M3 15h18M7 19h10M12 4.5v2M4.8 7.8l1.4 1.4M19.2 7.8l-1.4 1.4",
  chat: "M7.5 4.5h9q4 0 4 4v4.5q0 4-4 4H11l-4.5 3.5V17q-3-.5-3-4V8.5q0-4 4-4zM8.5 9h7M8.5 12.5h4",
  ledger: "M5.5 20.5V6q0-2.5 2.5-2.5h8q2.5 0 2.5 2.5v14.5l-3.25-1.8L12 20.5l-3.25-1.8zM9 8.5h6M9 12.5h4",
  calendar: `${box(4, 5.5, 16, 15)}M4 10.5h16M8.5 3.5v4M15.5 3.5v4${dot(8.5, 14.5)}${dot(12, 14.5)}`,
  memory: "M6.5 20.5V6q0-2.5 2.5-2.5h6q2.5 0 2.5 2.5v14.5L12 16.5z",
  notes: `${SHEET}M9 13h6M9 16.5h3.5`,
  guide: BOOK,
  settings: `M4 7.5h8.5M17.5 7.5H20M4 16.5h2.5M11.5 16.5H20${ring(15, 7.5, 2.5)}${ring(9, 16.5, 2.5)}`,
  admin: "M12 3.5l7 2.5v6q0 5.5-7 8.5-7-3-7-8.5V6zM9.2 11.8l2 2 3.6-3.8",
  more: `${ring(5.5, 12, 0.8)}${ring(12, 12, 0.8)}${ring(18.5, 12, 0.8)}`,
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  close: "M6.5 6.5l11 11M17.5 6.5l-11 11",
  check: "M5 12.5l4.5 4.5L19 7.5",
  left: "M14.5 6l-6 6 6 6",
  right: "M9.5 6l6 6-6 6",
  up: "M6 14.5l6-6 6 6",
  down: "M6 9.5l6 6 6-6",
  send: "M12 19V5.5M6 11.5l6-6 6 6",
  stop: box(7, 7, 10, 10, 1.5),
  play: "M8 5.5v13l10.5-6.5z",
  pause: "M9 6v12M15 6v12",
  search: `${ring(11, 11, 6.5)}M16 16l4 4`,
  filter: "M4 7h16M7 12h10M10 17h4",
  list: `M9 7h11M9 12h11M9 17h11${dot(4.8, 7)}${dot(4.8, 12)}${dot(4.8, 17)}`,
  edit: "M4.5 19.5l1-4.5L15.5 5q1.2-1.2 2.4 0L19 6.1q1.2 1.2 0 2.4l-10 10zM14 6.5l3.5 3.5",
  compose: "M11 4.5H7q-2.5 0-2.5 2.5v10q0 2.5 2.5 2.5h10q2.5 0 2.5-2.5v-4M10 14l.6-3L18 3.6 20.4 6 13 13.4z",
  trash: "M4.5 7h15M9.5 7V4.5h5V7M6.5 7l.8 11q.2 2 2.2 2h5q2 0 2.2-2l.8-11M10.3 11v5M13.7 11v5",
  undo: "M8.5 5.5l-4 4 4 4M4.5 9.5h10a4.75 4.75 0 0 1 0 9.5H10",
  refresh: "M19.5 12a7.5 7.5 0 1 1-2.6-5.7L19.5 9M19.5 4.5V9H15",
  repeat: "M5 11.5V11q0-4 4-4h10M16 4l3 3-3 3M19 12.5v.5q0 4-4 4H5M8 20l-3-3 3-3",
  history: "M4.5 12a7.5 7.5 0 1 0 2.6-5.7L4.5 9M4.5 4.5V9H9M12 8.5V12l2.5 1.8",
  copy: `${box(8.5, 8.5, 11.5, 11.5)}M15.5 5.5Q15 4 13 4H6.5Q4 4 4 6.5V13q0 2 1.5 2.5`,
  download: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 19.5h14",
  upload: "M12 15.5v-11M7.5 8.5L12 4l4.5 4.5M5 19.5h14",
  attach: "M17.5 8.5v6.5a5.5 5.5 0 0 1-11 0V7.2a3.7 3.7 0 0 1 7.4 0V15a1.9 1.9 0 0 1-3.8 0V8.5",
  microphone: `${box(9, 3.5, 6, 11, 3)}M5.5 11.5a6.5 6.5 0 0 0 13 0M12 18v2.5`,
  file: SHEET,
  bell: "M5 17q1.5-1.5 1.5-4v-3a5.5 5.5 0 0 1 11 0v3q0 2.5 1.5 4zM10.3 20h3.4",
  clock: `${CIRCLE}M12 7.5V12l3 2`,
  info: `${CIRCLE}M12 11.5V16${dot(12, 8.2)}`,
  question: `${CIRCLE}M9.7 9.8a2.3 2.3 0 1 1 3.5 2q-1.2.7-1.2 1.6${dot(12, 16.3)}`,
  warning: `M10.5 5.2q1.5-2.4 3 0l6.8 11.8q1.3 2.5-1.5 2.5H5.2q-2.8 0-1.5-2.5zM12 9.5V13${dot(12, 16.2)}`,
  offline: `M3.5 9.5q1.5-1.4 3.3-2.2M11 6.2q5.5-.3 9.5 3.3M7 13.3q1.6-1.5 4-1.9M16 12.5l1 .8M4.5 4.5l15 15${ring(12, 17.3, 0.7)}`,
  user: `${ring(12, 8.5, 3.8)}M5 20q.8-4.5 7-4.5t7 4.5`,
  users: `${ring(9.5, 8.5, 3.3)}M3.5 19.5q.6-4.3 6-4.3t6 4.3M15.8 5.5a3.2 3.2 0 0 1 0 6M18 15.7q2.2 1 2.5 3.8`,
  key: `${ring(8, 15.5, 4)}M11 12.5l8-8M16 7.5l2.8 2.8`,
  lock: `${box(5.5, 10.5, 13, 9.5)}M8.5 10.5V7.5a3.5 3.5 0 0 1 7 0v3`,
  "sign-out": "M10 4.5H7q-2.5 0-2.5 2.5v10q0 2.5 2.5 2.5h3M10 12h10M16 8l4 4-4 4",
  link: "M9.5 14.5l5-5M11 7l1.3-1.3a4.2 4.2 0 0 1 6 6L17 13M13 17l-1.3 1.3a4.2 4.2 0 0 1-6-6L7 11",
  globe: `${CIRCLE}M3.5 12h17M12 3.5q-7 8.5 0 17 7-8.5 0-17`,
  phone: `${box(7, 3, 10, 18)}M11 17.5h2`,
  desktop: `${box(3.5, 5, 17, 11.5)}M9 20h6M12 16.5V20`,
  qr: `${box(4, 4, 6, 6, 1)}${box(14, 4, 6, 6, 1)}${box(4, 14, 6, 6, 1)}M14 14h3v3h3v3M14 18v2M20 14v.01`,
  chart: "M4 20h16M7 16.5v-5M12 16.5v-12M17 16.5v-8",
  table: `${box(4, 5, 16, 14)}M4 10h16M10 10v9`,
  wallet: `${box(3.5, 6, 17, 13)}M20.5 10.5H16a2 2 0 0 0 0 4h4.5`,
  tag: `M4 4.5h7.5l8 8q1 1 0 2L14 20q-1 1-2 0l-8-8z${dot(8.3, 8.8)}`,
  book: BOOK,
  sparkle: "M12 3.5q1 7.5 8.5 8.5-7.5 1-8.5 8.5Q11 13 3.5 12 11 11 12 3.5z",
  plug: "M9 3.5V8M15 3.5V8M6.5 8h11v3.5a5.5 5.5 0 0 1-11 0zM12 17v3.5",
  code: "M8.5 7.5L4 12l4.5 4.5M15.5 7.5L20 12l-4.5 4.5",
  eye: `M3 12q3.5-6 9-6t9 6q-3.5 6-9 6t-9-6z${ring(12, 12, 2.5)}`,
  sun: `${ring(12, 12, 3.8)}M12 3v2M12 19v2M3 12h2M19 12h2M5.6 5.6L7 7M17 17l1.4 1.4M5.6 18.4L7 17M17 7l1.4-1.4`,
  moon: "M19.5 14.5A8 8 0 1 1 9.5 4.5a7.2 7.2 0 0 0 10 10z",
  cloud: "M7.5 18.5a4 4 0 0 1-.6-7.95 5.3 5.3 0 0 1 10.3-.5 4.25 4.25 0 0 1-.7 8.45z",
};

/** An icon is decoration: its meaning must be in text beside it, or in its button's label. */
export function Icon({ name, path = PATHS[name], ...rest }) {
  if (!path) console.error(`No icon named ${name}`);
  return h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true, ...rest }, h("path", { d: path }));
}

/** Daykeeper's mark: the sun rising over the lines of a ledger. */
export function Mark() {
  return h(
    "svg.mark",
    { viewBox: "0 0 32 32", "aria-hidden": true },
    h("path.mark-sun", { d: "M7.5 16.5a8.5 8.5 0 0 1 17 0z" }),
    h("path.mark-lines", { d: "M4 20.5h24M9.5 25.5h13" }),
  );
}
