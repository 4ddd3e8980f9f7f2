// Forms keep their values in their fields, so that nothing typed is lost to an update or a failed save.

import { h } from "../core/dom.js";
import { useId, useRef, useState } from "../core/hooks.js";
import { t } from "../core/words.js";
import { Button } from "./button.js";
import { Icon } from "./icon.js";
import { confirmDiscard, holdsWriting } from "./sheet.js";
import { Notice } from "./states.js";
import { messageOf } from "./toast.js";

/**
 * `onSubmit` is given the fields' values by name, and the form element. If it throws, the message is shown in the form.
 * `submit` is the button's text, or null for no buttons; `extra` goes at the start of the buttons' row.
 * Cancel asks before it drops longer text. `edited` says that the form starts with text that is not saved.
 */
export function Form({ onSubmit, onCancel, submit = t("common.save"), danger, extra, edited, oninput, children, ...rest }) {
  const [{ busy, error }, setState] = useState({});
  const [sending, element] = [useRef(false), useRef()];

  function onedit(event) {
    element.current.toggleAttribute("data-edited", true);
    oninput?.(event);
  }

  async function cancel() {
    if (!holdsWriting(element.current) || (await confirmDiscard())) onCancel();
  }

  async function onsubmit(event) {
    event.preventDefault();
    if (sending.current) return;
    const form = event.target;
    sending.current = true;
    setState({ busy: true });
    try {
      await onSubmit(valuesOf(form), form);
      form.removeAttribute("data-edited");
      setState({});
    } catch (failure) {
      setState({ error: messageOf(failure) });
      form.elements[failure.fields?.[0]?.field]?.focus?.();
    }
    sending.current = false;
  }

  return h(
    "form.form",
    { ref: element, onsubmit, oninput: onedit, "data-edited": edited, ...rest },
    children,
    error && h(Notice, { kind: "error" }, error),
    submit &&
      h(
        ".actions",
        extra && h(".actions-extra", extra),
        onCancel && h(Button, { onclick: () => void cancel() }, t("common.cancel")),
        h(Button, { type: "submit", kind: danger ? "danger" : "primary", busy }, submit),
      ),
  );
}

function valuesOf(form) {
  const values = Object.fromEntries(new FormData(form));
  for (const box of form.querySelectorAll('input[type="checkbox"][name]')) values[box.name] = box.checked;
  return values;
}

const optionOf = (each) => (typeof each === "object" ? each : { value: each, label: each });

/** A labelled input. With `options` ({value, label} or strings) it is a select; with `rows`, a text area. */
export function Field({ label, hint, error, options, suggestions, class: names, ...rest }) {
  const id = useId();
  const note = error || hint;
  const props = { id, "aria-describedby": note ? `${id}-note` : null, "aria-invalid": error ? true : null, ...rest };
  const listed = (all) => all.map(optionOf).map(({ value, label }) => h("option", { key: value, value }, label));
  return h(
    ".field",
    { class: names },
    h("label", { for: id }, label),
    options
      ? h("select", props, listed(options))
      : h(rest.rows ? "textarea" : "input", { list: suggestions && `${id}-list`, ...props }),
    suggestions && h("datalist", { id: `${id}-list` }, listed(suggestions)),
    note && h("p.field-note", { id: `${id}-note`, class: error && "error" }, note),
  );
}

export function Switch({ label, hint, ...rest }) {
  return h(
    "label.switch",
    h("span.grow", label, hint && h("span.field-note", hint)),
    h("input", { type: "checkbox", role: "switch", ...rest }),
  );
}

/** One of a few choices, all in view. With a `name` it is also a field of its form. */
export function Segmented({ label, options, value, onChange, name }) {
  const id = useId();
  const choice = (each) =>
    h(
      "label",
      { key: each.value },
      h("input", { type: "radio", name: name ?? id, value: each.value, checked: each.value === value, onchange: () => onChange?.(each.value) }),
      h("span", each.icon && h(Icon, { name: each.icon }), each.label),
    );
  return h(".segmented", { role: "radiogroup", "aria-label": label }, options.map(optionOf).map(choice));
}

export function Search({ label = t("common.search"), onInput, ...rest }) {
  // Letters that an input method is still composing are not yet a search.
  const typed = (event) => event.isComposing || onInput(event.target.value);
  return h(
    ".search",
    h(Icon, { name: "search" }),
    h("input", { type: "search", "aria-label": label, placeholder: label, oninput: typed, oncompositionend: typed, ...rest }),
  );
}
