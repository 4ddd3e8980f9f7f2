import { write } from "../../forms/writing.js";
import { api, Button, format, h, List, More, Section, t, usePaged } from "../../kit.js";

/** Rows that look like entries which the user has already. */
export function Duplicates() {
  const waiting = usePaged("/ledger/duplicates", { limit: 20 });
  if (!waiting.data?.length) return null;
  const settle = (ids, keep_both, label) =>
    h(Button, { small: true, onclick: () => write(api.post("/ledger/duplicates/settle", { ids, keep_both })) }, label);
  const side = (label, row) =>
    h("p", h("span.item-detail", label), row ? [format.date(row.date), row.note, format.money(row.amount, row.currency), [row.account, row.to_account].filter(Boolean).join(" → ")].filter(Boolean).join(" · ") : t("common.deleted"));
  const row = (match) =>
    h(
      "li.item.ledger-duplicate",
      { key: match.id },
      h(".pair", side(t("ledger.duplicates.imported"), match), side(t("ledger.duplicates.yours"), match.entry)),
      match.likeness !== "same" && h("p.muted", t(`ledger.duplicates.likeness.${match.likeness}`)),
      h(".actions", settle([match.id], true, t("ledger.duplicates.keep")), settle([match.id], false, t("ledger.duplicates.merge"))),
    );
  return h(
    Section,
    { title: t("ledger.duplicates.title"), hint: t("ledger.duplicates.hint") },
    h(List, waiting.data.map(row)),
    h(More, { of: waiting }),
    waiting.data.length > 1 && h(".actions", settle([], true, t("ledger.duplicates.keep_all")), settle([], false, t("ledger.duplicates.merge_all"))),
  );
}
