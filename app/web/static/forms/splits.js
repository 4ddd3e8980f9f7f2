// The parts of a payment that are filed under other categories.

import { Button, Field, h, t, useRef, useState } from "../kit.js";
import { CategoryField } from "./parts.js";

/** @param {{splits?: {category: string, amount: string}[] | null}} props */
export function SplitFields({ splits }) {
  const [parts, setParts] = useState((splits ?? []).map((part, key) => ({ ...part, key })));
  const made = useRef(parts.length);
  const row = ({ key, category, amount }, index) =>
    h(
      ".split-part",
      { key },
      h(CategoryField, { label: t("forms.split.category", { number: index + 2 }), name: `split_category_${key}`, value: category }),
      h(Field, { label: t("forms.split.amount"), name: `split_amount_${key}`, value: amount, inputmode: "decimal", autocomplete: "off", required: true }),
      h(Button, { kind: "quiet", icon: "close", label: t("forms.split.remove"), onclick: () => setParts(parts.filter((each) => each.key !== key)) }),
    );
  const add = () => setParts([...parts, { key: made.current++, category: "other", amount: "" }]);
  return h(
    ".split-parts",
    parts.map(row),
    parts.length > 0 && h("p.field-note", t("forms.split.hint")),
    h(Button, { kind: "quiet", small: true, icon: "plus", onclick: add }, t(parts.length ? "forms.split.another" : "forms.split.add")),
  );
}

/** A form's values as `[splits, the others]`. */
export function takeSplits(values) {
  const names = Object.keys(values);
  const part = (name) => ({ category: values[name], amount: values[name.replace("category", "amount")] });
  const others = Object.entries(values).filter(([name]) => !name.startsWith("split_"));
  return [names.filter((name) => name.startsWith("split_category")).map(part), Object.fromEntries(others)];
}
