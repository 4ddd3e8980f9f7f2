import { write } from "../../forms/writing.js";
import { api, Button, Field, Form, format, h, openSheet, t } from "../../kit.js";

/** One total for several currencies, only once every rate is known, and with the rates that it used. */
export function Conversion({ amount, currency, rates, missing }) {
  if (missing.length) {
    const add = h("button.ledger-link", { type: "button", onclick: () => addRate(missing[0], currency) }, t("ledger.rates.add"));
    return h("p.muted.small", t("ledger.rates.missing", { currencies: missing.join(", ") }), " ", add);
  }
  const used = rates.map((each) => `1 ${each.base} = ${format.number(each.rate, { maximumSignificantDigits: 6 })} ${each.quote}`);
  return h("p.muted.small", t("ledger.rates.total", { amount: format.money(amount, currency), rates: used.join(", ") }));
}

function addRate(currency, own) {
  return openSheet({ title: t("ledger.rates.add") }, (close) => {
    const call = async (tool, more) => close(await write(api.post(`/tools/${tool}`, { currency, ...more })));
    const fetch = h(Button, { icon: "globe", onclick: () => call("ledger_rate_fetch") }, t("ledger.rates.fetch"));
    return h(
      Form,
      { onSubmit: (values) => call("ledger_rate_save", values), extra: fetch },
      h(Field, { label: t("ledger.rates.worth", { currency, own }), name: "worth", inputmode: "decimal", required: true, autofocus: true }),
    );
  });
}
