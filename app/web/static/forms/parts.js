// Fields and buttons that several forms have.

import { Button, Field, h, hasWords, Icon, t, useLoad, user } from "../kit.js";

const USUAL_CURRENCIES = ["CNY", "USD", "EUR", "GBP", "JPY", "HKD"];

export function categoryName(key) {
  const isBuiltIn = /^[a-z]+$/.test(key) && key !== "constructor" && hasWords(`ledger.category.${key}`);
  return isBuiltIn ? t(`ledger.category.${key}`) : key;
}

/** `blank` is the label of the choice of none. */
export function CategoryField({ blank, value = "", ...rest }) {
  const { data } = useLoad("/ledger/categories");
  const keys = new Set([...(data?.items ?? []).map((each) => each.key), value].filter(Boolean));
  const options = [...keys].map((key) => ({ value: key, label: categoryName(key) }));
  if (blank) options.unshift({ value: "", label: blank });
  // Drawn anew once the list is there, since a select forgets its value when its options move.
  return [h(Field, { key: Boolean(data), label: t("forms.category"), name: "category", options, value, ...rest })];
}

function CurrencyField({ value = user.value.currency, ...rest }) {
  const options = [...new Set([value, user.value.currency, ...USUAL_CURRENCIES, ...Intl.supportedValuesOf("currency")])];
  return h(Field, { label: t("forms.currency"), name: "currency", options, value, ...rest });
}

export function AmountFields({ currency, ...rest }) {
  const amount = { label: t("forms.amount"), name: "amount", inputmode: "decimal", autocomplete: "off", required: true };
  return h(".amount-fields", h(Field, { ...amount, ...rest }), h(CurrencyField, { value: currency }));
}

export function AccountField(props) {
  const suggestions = useLoad("/ledger/accounts", {}, { live: false }).data?.items.map((each) => each.name) ?? [];
  return h(Field, { label: t("forms.account"), name: "account", maxlength: 60, autocomplete: "off", suggestions, ...props });
}

export function DeleteButton({ label = t("common.delete"), onclick }) {
  return h(Button, { kind: "danger", onclick }, label);
}

export function MoreFields({ label = t("forms.more"), children, ...rest }) {
  return h("details.more-fields", rest, h("summary", label, h(Icon, { name: "down" })), h(".stack", children));
}

/** Options whose labels are the words under one key. */
export function choices(area, values) {
  return values.map((value) => ({ value, label: t(`${area}.${value}`) }));
}
