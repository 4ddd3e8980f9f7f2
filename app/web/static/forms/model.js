// The first run's offer to connect a model: choose a provider, paste a key, and see it tested.

import { language } from "../core/words.js";
import { api, Button, Field, Form, h, loaded, Notice, openSheet, preference, refreshUser, t, useLoad, user, useState, useStore } from "../kit.js";

const declined = preference("declined-model", "");
const PLAIN = { autocomplete: "off", autocapitalize: "none", spellcheck: false };

/** A provider's name, in the page's language. */
export const titleOf = ({ title, title_zh }) => (language.value === "zh" && title_zh) || title;

/** Shown to an administrator for as long as no model is set, or until they decline. */
export function ModelOffer() {
  const [{ id, role, has_model: hasModel }, declinedBy] = [useStore(user) ?? {}, useStore(declined)];
  if (role !== "admin" || hasModel || declinedBy === id) return null;
  const connect = () => void openSheet({ title: t("forms.model.connect") }, (close) => h(Connect, { close }));
  return h(
    Notice,
    { icon: "sparkle" },
    h(
      ".stack",
      h("p", t("forms.model.offer")),
      h(
        ".row.wrap",
        h(Button, { small: true, onclick: connect }, t("forms.model.connect")),
        h(Button, { small: true, kind: "quiet", onclick: () => declined.set(id) }, t("forms.model.decline")),
      ),
    ),
  );
}

function Connect({ close }) {
  return loaded(useLoad("/admin/model", {}, { live: false }), ({ providers }) => h(ConnectForm, { providers, close }));
}

/** Only settings that pass the test are saved. */
function ConnectForm({ providers, close }) {
  const [name, setName] = useState(providers[0].name);
  const [{ result }, setTested] = useState({});
  const provider = providers.find((each) => each.name === name);

  async function connect(values) {
    setTested({});
    const [tested] = await api.post("/admin/model/test", values, { quiet: true, retry: false });
    if (tested.ok) await api.put("/admin/model", values);
    setTested({ result: tested });
    await refreshUser();
  }

  if (result?.ok) {
    return [
      h(".stack", { role: "status" }, h(Notice, { kind: "good" }, h("strong", t("forms.model.connected", result)), "\n", result.message)),
      h("p.muted", t("forms.model.change")),
      h(".actions", h(Button, { kind: "primary", onclick: () => close() }, t("common.done"))),
    ];
  }

  function choose(event) {
    setName(event.target.value);
    setTested({});
  }

  // Keyed by the provider, so that a key which was pasted for one is never sent to another.
  const field = (id, more) => h(Field, { key: `${name}/${id}`, name: id, label: t(`admin.model.${id}`), ...PLAIN, ...more });
  const { base_url: url, international_url: abroad, default_model: model, needs_key: needsKey } = provider;
  const options = providers.map((each) => ({ value: each.name, label: titleOf(each) }));
  return h(
    Form,
    { onSubmit: connect, onCancel: close, submit: t("forms.model.submit") },
    h(Field, { name: "provider", label: t("admin.model.provider"), options, value: name, onchange: choose }),
    provider.asks_address &&
      field("base_url", { inputmode: "url", required: !url, placeholder: url ?? "https://host/v1", hint: abroad && t("forms.model.international", { url: abroad }) }),
    field("api_key", { type: "password", autocomplete: "new-password", required: needsKey, hint: t(needsKey ? "forms.model.key" : "admin.model.key.none") }),
    field("model", { required: !model, placeholder: model, hint: t(model ? "forms.model.default" : "admin.model.model_hint", { model }) }),
    result && h(Notice, { kind: "error" }, result.message),
  );
}
