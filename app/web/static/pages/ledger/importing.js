// One file on its way in: what importing it would do, the columns that it is read by, and the import itself.

import { AccountField, choices, MoreFields } from "../../forms/parts.js";
import { bodyOf } from "../../forms/picker.js";
import { api, Button, Field, Form, format, h, Icon, Loading, messageOf, newId, Notice, t, Table, useEffect, useMemo, useState } from "../../kit.js";

const SETTINGS = { date_order: ["dmy", "mdy", "ymd"], spending: ["negative", "positive"], decimal: ["point", "comma"] };

export function Importing({ file, close }) {
  const [options, setOptions] = useState({});
  const [asked, setAsked] = useState([]);
  const { preview, error, current } = usePreview(file, options);
  const key = useMemo(newId, [options]);
  const choose = (name, value) => setOptions((old) => ({ ...old, [name]: value }));

  async function onSubmit(answers) {
    try {
      close(await api.post("/imports", bodyOf(file), { key, query: { name: file.name, ...options, ...answers } }));
    } catch (failure) {
      const option = failure.details?.option; // A picture is read only now, and may lack its total or its day.
      if (option) setAsked((old) => [...new Set([...old, option])]);
      throw failure;
    }
  }

  const count = preview?.counts ? preview.counts.imported + preview.counts.to_merge : null;
  const submit = preview?.ready && count !== 0 && current ? (count ? t("ledger.import.rows", { count }) : t("ledger.import.title")) : null;
  return h(
    ".panel.stack",
    { "aria-busy": !current },
    h(
      ".row",
      h(Icon, { name: "file" }),
      h("span.grow.truncate", h("strong", file.name), h("span.muted.small", ` · ${format.fileSize(file.size)}`)),
      h(Button, { kind: "quiet", icon: "close", label: t("common.cancel"), onclick: () => close() }),
    ),
    error ? h(Notice, { kind: "error" }, error) : preview ? h(Preview, { preview, choose }) : h(Loading, { rows: 2 }),
    ["statement", "receipt"].includes(preview?.format) &&
      h(AccountField, { hint: t("ledger.import.account_hint"), value: options.account?.replace(/^[+-]/, "") ?? "", onchange: (event) => choose("account", event.target.value.trim()) }),
    preview?.outline?.columns.length > 0 && h(Mapping, { outline: preview.outline, open: !preview.ready && !preview.choices.length, options, choose }),
    h(Form, { onSubmit, submit }, asked.map((name) => h(Field, { key: name, name, label: t(name === "when" ? "forms.date" : "forms.amount"), required: true }))),
  );
}

function usePreview(file, options) {
  const [state, setState] = useState({});
  useEffect(() => {
    const stop = new AbortController();
    api.post("/imports/preview", bodyOf(file), { query: { name: file.name, ...options }, quiet: true, signal: stop.signal }).then(
      (preview) => setState({ preview, options }),
      (error) => stop.signal.aborted || setState((old) => ({ preview: old.preview && { ...old.preview, ready: false }, error: messageOf(error), options })),
    );
    return () => stop.abort();
  }, [options]);
  return { ...state, current: state.options === options };
}

function Preview({ preview: { format: kind, ready, text, option, choices: answers, sample }, choose }) {
  if (kind !== "statement") return h(Notice, t(`ledger.import.formats.${kind}`));
  const answer = ({ label, value }) => h(Button, { key: value, class: "ledger-answer", onclick: () => choose(option, value) }, label);
  const columns = sample && [
    { label: sample.columns.date, cell: (row) => h("span.amount", row.date) },
    { label: sample.columns.note, name: "note" },
    { label: sample.columns.amount, cell: (row) => [row.amount, h("span.item-detail", row.kind)], numeric: true },
  ];
  return [
    h(Notice, { kind: ready ? null : "warning", icon: option ? "question" : undefined }, text),
    option === "password" &&
      h(
        Form,
        { onSubmit: ({ password }) => choose(option, password), submit: t("ledger.import.unlock") },
        h(Field, { name: "password", type: "password", autocomplete: "off", label: t("ledger.import.password"), required: true }),
      ),
    answers.length > 0 && h(".row.wrap", answers.map(answer)),
    sample && h(Table, { label: t("ledger.import.sample"), columns, rows: sample.rows, keyOf: () => null }),
  ];
}

function Mapping({ outline, open, options, choose }) {
  const named = ({ number, heading }) => heading || t("ledger.import.column", { number });
  const columns = outline.columns.map((each) => ({ value: String(each.number), label: [named(each), each.examples.slice(0, 40)].filter(Boolean).join(" · ") }));
  const select = (name, label, first, rest) =>
    h(Field, { key: name, label, options: [{ value: "", label: first }, ...rest], value: options[name] ?? "", onchange: (event) => choose(name, event.target.value) });

  function column(role) {
    const found = options[`${role}_column`] ? "" : outline[role].map((number) => named(outline.columns[number - 1])).join(" + ");
    return select(`${role}_column`, t(`ledger.import.${role}_column`), found ? t("ledger.import.found", { found }) : t("forms.automatic"), columns);
  }
  const setting = ([name, values]) => select(name, t(`ledger.import.${name}.label`), t("forms.automatic"), choices(`ledger.import.${name}`, values));
  return h(
    MoreFields,
    { label: t("ledger.import.mapping"), open: useMemo(() => open, []) || open },
    h(
      ".ledger-mapping",
      ["date", "amount", "note"].map(column),
      Object.entries(SETTINGS).map(setting),
      select("currency", t("forms.currency"), t("forms.automatic"), Intl.supportedValuesOf("currency")),
      select("unreadable", t("ledger.import.unreadable.label"), t("ledger.import.unreadable.ask"), choices("ledger.import.unreadable", ["skip"])),
    ),
  );
}
