import { api, Field, Form, format, h, Notice, openSheet, Segmented, t, useState } from "../kit.js";
import { AccountField, AmountFields, CategoryField, choices, DeleteButton, MoreFields } from "./parts.js";
import { Pictures } from "./pictures.js";
import { SplitFields, takeSplits } from "./splits.js";
import { differing, useRow, write } from "./writing.js";

export const KINDS = ["expense", "income", "refund", "transfer"];

export function addEntry() {
  return openSheet({ title: t("forms.entry.add") }, (close) => h(EntryForm, { close }));
}

/** Gives the API's answer once it is saved or deleted, and undefined if it was left. */
export async function editEntry(id) {
  const entry = await api.get(`/ledger/entries/${id}`);
  return openSheet({ title: t("forms.entry.edit", { id }) }, (close) => h(EntryForm, { entry, close }));
}

function offerOthers({ others, item }) {
  const run = () => write(api.post("/ledger/entries/change", { ids: [item.id], category: item.category, alike: true }));
  return others ? [{ label: t("forms.entry.others", { count: others }), run }] : [];
}

export function EntryForm({ entry, close }) {
  const { opened, add, change, remove } = useRow("/ledger/entries", entry, close, offerOthers);
  const [kind, setKind] = useState(opened?.kind ?? "expense");
  const moves = kind === "transfer" && !opened?.loan;

  const billed = opened?.billed_amount ? `${opened.billed_amount} ${opened.billed_currency}` : "";

  function onSubmit(form) {
    const [splits, { tags, ...typed }] = takeSplits(form);
    const values = { ...typed, tags: tags.split(/[,，、]/).map((tag) => tag.trim()).filter(Boolean) };
    if (!opened) return add({ ...values, splits });
    const changes = differing(values, { ...opened, billed });
    const resplit = JSON.stringify(splits) !== JSON.stringify(opened.splits ?? []);
    if (resplit || (splits.length && Object.keys(changes).length)) return change({ ...changes, category: values.category, splits });
    // The category on the screen stays, though the server would guess anew for a new note.
    const refiles = ("note" in changes || "merchant" in changes) && values.category && !changes.kind;
    return change(refiles ? { category: values.category, ...changes } : changes);
  }

  const account = h(AccountField, { key: "account", label: t(moves ? "forms.from_account" : "forms.account"), value: opened?.account });
  return h(
    Form,
    { onSubmit, onCancel: close, extra: opened && h(DeleteButton, { onclick: remove }) },
    opened?.loan
      ? h(Notice, { icon: "users" }, t(`ledger.loan.${opened.loan}`, { person: opened.person }))
      : h(Segmented, { label: t("forms.kind"), name: "kind", options: choices("ledger.kind", KINDS), value: kind, onChange: setKind }),
    h(AmountFields, { value: opened?.amount, currency: opened?.currency, autofocus: !opened }),
    h(Field, { label: t("forms.note"), name: "note", value: opened?.note, maxlength: 200, autocomplete: "off" }),
    h(
      ".pair",
      h(Field, { label: t("forms.date"), name: "date", type: "date", value: opened?.date ?? format.today(), max: format.today(), required: true }),
      kind !== "transfer" && h(CategoryField, { value: opened?.category, blank: !opened && t("forms.automatic") }),
    ),
    kind !== "transfer" && h(SplitFields, { splits: opened?.splits }),
    moves && h(".pair", account, h(AccountField, { label: t("forms.to_account"), name: "to_account", value: opened?.to_account })),
    h(
      MoreFields,
      { open: Boolean(billed || opened?.merchant || opened?.tags.length || (opened?.account && !moves)) },
      h(".pair", h(Field, { label: t("forms.merchant"), name: "merchant", value: opened?.merchant, maxlength: 60 }), !moves && account),
      h(Field, { label: t("forms.tags"), name: "tags", value: opened?.tags.join(", "), hint: t("forms.tags_hint") }),
      h(Field, { label: t(moves ? "forms.arrived" : "forms.billed"), name: "billed", value: billed, hint: t("forms.billed_hint"), autocomplete: "off" }),
    ),
    opened && h(Pictures, { id: opened.id }),
  );
}
