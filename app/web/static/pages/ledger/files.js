import { choices } from "../../forms/parts.js";
import { FilePicker } from "../../forms/picker.js";
import { undo } from "../../forms/writing.js";
import { api, Button, Field, format, h, newId, Notice, Section, t, useState } from "../../kit.js";
import { Duplicates } from "./duplicates.js";
import { Importing } from "./importing.js";
import { Imports } from "./imports.js";
import { around, shifted, spanOf } from "./periods.js";

export function Files() {
  const [{ file, key, imported }, setState] = useState({});
  const picker = { label: t("ledger.import.choose"), hint: t("ledger.import.hint"), onFiles: ([chosen]) => setState({ file: chosen, key: newId() }) };
  return h(
    ".ledger-files.ledger-narrow",
    h(
      Section,
      { title: t("ledger.import.title") },
      imported && h(Imported, { imported, onUndone: () => setState({}) }),
      file ? h(Importing, { key, file, close: (answer) => setState({ imported: answer }) }) : h(FilePicker, picker),
    ),
    h(Duplicates),
    !file && h(Imports),
    !file && h(Export),
  );
}

function Imported({ imported: { receipt, change_id, counts }, onUndone }) {
  // The rows that wait are listed below, so the receipt's own list of them is left out.
  const text = counts.to_merge && counts.rows ? receipt.split("\n")[0] : receipt;
  return h(
    ".panel.stack",
    { role: "status" },
    h(Notice, { kind: "good" }, text),
    h(
      ".actions",
      change_id && h(Button, { icon: "undo", onclick: () => undo(change_id).then(onUndone) }, t("common.undo")),
      h(Button, { href: "/ledger?period=all" }, t("ledger.import.see")),
    ),
  );
}

function Export() {
  const [{ kind, span }, setChoice] = useState({ kind: "xlsx", span: "all" });
  const choose = (name) => (event) => setChoice((old) => ({ ...old, [name]: event.target.value }));
  const [month, year] = ["month", "year"].map((unit) => around(format.today(), unit));
  const periods = { all: "all", month, last_month: shifted(month, -1), year, last_year: shifted(year, -1) };
  const { start, end } = spanOf(periods[span]);
  const href = api.address("/ledger/export", { format: kind, period: start && `${start}/${end}` });
  return h(
    Section,
    { title: t("ledger.export.title") },
    h(
      ".panel.stack",
      h(
        ".pair",
        h(Field, { label: t("ledger.export.format"), options: choices("ledger.export.formats", ["xlsx", "csv", "beancount", "pictures"]), value: kind, onchange: choose("kind") }),
        h(Field, { label: t("ledger.period"), options: choices("ledger.export.periods", Object.keys(periods)), value: span, onchange: choose("span") }),
      ),
      h(".actions", h(Button, { icon: "download", href, download: true }, t("common.download"))),
    ),
  );
}
