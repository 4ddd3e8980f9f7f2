// What can be done to several entries at once.

import { AccountField, CategoryField } from "../../forms/parts.js";
import { write } from "../../forms/writing.js";
import { api, Button, Field, Form, format, h, openSheet, t } from "../../kit.js";

const MOST = 1000;

const FIELDS = {
  file: () => h(CategoryField, { autofocus: true }),
  tag: () => h(Field, { label: t("forms.tags"), name: "tags", hint: t("forms.tags_hint"), required: true, autofocus: true }),
  move: () => h(".pair", h(AccountField, { autofocus: true }), h(Field, { label: t("forms.date"), name: "date", type: "date", max: format.today() })),
};

/**
 * `chosen` is the ids that are ticked, or null while nothing is being selected.
 * @param {{items: {id: number}[], chosen: number[] | null, setChosen: (ids: number[] | null) => void}} props
 */
export function Selection({ items, chosen, setChosen }) {
  if (!chosen) return h(".ledger-select", h(Button, { kind: "quiet", small: true, icon: "check", onclick: () => setChosen([]) }, t("ledger.select.start")));
  const all = items.slice(0, MOST).map((entry) => entry.id);
  // An entry that a filter has since hidden is not acted on unseen.
  const ids = all.filter((id) => chosen.includes(id));

  async function send(path, body) {
    const answer = await write(api.post(`/ledger/entries/${path}`, { ids, ...body }));
    if (answer) setChosen([]);
    return answer;
  }

  const ask = (action) =>
    openSheet({ title: t(`ledger.select.titles.${action}`, { count: ids.length }) }, (close) => {
      async function onSubmit({ tags = "", date, ...rest }) {
        if (await send("change", { ...rest, tags: tags.split(/[,，、]/).filter((tag) => tag.trim()), date: date || null })) close();
      }
      return h(Form, { onSubmit, onCancel: close, submit: t("ledger.apply") }, FIELDS[action]());
    });
  const button = (action, props) => h(Button, { key: action, small: true, disabled: !ids.length, ...props }, t(`ledger.select.${action}`));
  const tickAll = { type: "checkbox", checked: ids.length === all.length, onchange: () => setChosen(ids.length === all.length ? [] : all) };
  return h(
    ".ledger-select.active",
    h("label.row.grow", h("input", { ...tickAll, "aria-label": t("ledger.select.all") }), h("span", { "aria-live": "polite" }, t("ledger.select.count", { count: ids.length }))),
    h(Button, { kind: "quiet", small: true, onclick: () => setChosen(null) }, t("common.done")),
    h(
      ".row.ledger-select-actions",
      Object.keys(FIELDS).map((action) => button(action, { onclick: () => void ask(action) })),
      button("delete", { kind: "danger", onclick: () => send("delete") }),
    ),
  );
}
