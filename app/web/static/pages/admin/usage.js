import { Trend } from "../../charts/trend.js";
import { Empty, format, h, loaded, Section, Segmented, setQuery, Stat, t, Table, useLoad } from "../../kit.js";
import { purposeOf, spent, tokens, took } from "./figures.js";

const PERIODS = ["7", "30", "90"];

const tickOf = (day) => format.formatted(day, { month: "numeric", day: "numeric" });
const localShare = (row) => (row.turns ? format.percent(row.local_turns / row.turns) : "–");

export default function Usage({ query }) {
  const days = PERIODS.includes(query.days) ? query.days : PERIODS[1];
  const usage = useLoad("/admin/usage", { days }, { live: false });
  const options = PERIODS.map((value) => ({ value, label: t("admin.usage.days", { count: Number(value) }) }));
  const none = h(".panel", h(Empty, { icon: "chart", title: t("admin.usage.none"), text: t("admin.usage.none_text") }));
  return [
    h(".row", h(Segmented, { label: t("admin.usage.period"), options, value: days, onChange: (days) => setQuery({ days }) })),
    loaded(usage, (data) => (data.total.turns || data.total.model_calls ? h(Report, data) : none)),
  ];
}

function Report({ total, local_latency, model_latency, days, users, purposes }) {
  const chart = (name, value, text) => {
    const label = t(`admin.usage.${name}`);
    const points = days.map((day) => ({ key: day.name, label: format.date(day.name), tick: tickOf(day.name), value: value(day), text: text(value(day)) }));
    return h(Section, { title: label }, h(".panel", h(Trend, { label, points })));
  };
  const latency = (name, found) =>
    h(Stat, { label: t(`admin.usage.${name}`), value: took(found?.median_ms), detail: found && t("admin.usage.p95", { time: took(found.p95_ms) }) });
  const local = t("admin.usage.local_of", { local: format.number(total.local_turns), count: total.turns });
  const split = t("admin.usage.in_out", { input: tokens(total.input_tokens), output: tokens(total.output_tokens) });
  return [
    h(
      ".panel.admin-stats",
      h(Stat, { label: t("admin.usage.local"), value: localShare(total), detail: local }),
      h(Stat, { label: t("admin.tokens"), value: tokens(spent(total)), detail: split }),
      latency("local_time", local_latency),
      latency("model_time", model_latency),
    ),
    h(".columns", chart("turns_a_day", (day) => day.turns, format.number), spent(total) > 0 && chart("tokens_a_day", spent, tokens)),
    h(".columns", h(Users, { users }), purposes.length > 0 && h(Purposes, { purposes })),
    total.estimated_calls > 0 && h("p.muted.small", t("admin.usage.estimated", { count: total.estimated_calls })),
  ];
}

const tokensColumn = () => ({ label: t("admin.tokens"), numeric: true, cell: (row) => tokens(spent(row)) });

function Users({ users }) {
  const label = t("admin.usage.by_user");
  const columns = [
    { label: t("admin.user"), cell: (row) => h("a", { href: `/admin/audit?${new URLSearchParams({ user: row.name })}` }, row.name) },
    { label: t("admin.usage.turns"), numeric: true, cell: (row) => format.number(row.turns) },
    { label: t("admin.usage.local_short"), numeric: true, cell: localShare },
    tokensColumn(),
  ];
  return h(Section, { title: label }, h(Table, { label, columns, rows: users, keyOf: (row) => row.name }));
}

function Purposes({ purposes }) {
  const label = t("admin.usage.by_purpose");
  const columns = [
    { label: t("admin.usage.purpose"), cell: (row) => purposeOf(row.name) },
    { label: t("admin.usage.calls"), numeric: true, cell: (row) => format.number(row.model_calls) },
    tokensColumn(),
  ];
  return h(Section, { title: label }, h(Table, { label, columns, rows: purposes, keyOf: (row) => row.name }));
}
