// Rows from an outside database, and on request the query that found them.

import { h, t, Table } from "../kit.js";
import { Code } from "./script.js";

export default function QueryCard({ data: { sql, table } }) {
  const isFigures = (name) => table.rows.every((row) => /^-?[\d.]*$/.test(row[name]));
  const columns = Object.entries(table.columns).map(([name, label]) => ({ name, label, numeric: isFigures(name) }));
  return h(
    ".stack",
    h("p.card-headline", table.title),
    h(Table, { label: table.title, columns, rows: table.rows, keyOf: () => null }),
    table.footer && h("p.muted.small", table.footer),
    h(Code, { label: t("outside.query"), code: sql }),
  );
}
