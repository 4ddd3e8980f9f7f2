import { api, Button, confirm, Field, Form, h, loaded, Notice, Section, t, toast, useLoad, useState } from "../../kit.js";
import { titleOf } from "../../forms/model.js";
import { differing } from "../../forms/writing.js";
import { joined, took } from "./figures.js";

const FIELDS = ["provider", "base_url", "model", "router_model", "vision_model"];
const PLAIN = { autocomplete: "off", autocapitalize: "none", spellcheck: false };

export default function Model() {
  // A reload must not wipe what is being typed, so the form starts afresh only when the settings have changed.
  return loaded(useLoad("/admin/model"), (saved) => h(ModelForm, { key: JSON.stringify(saved), saved }));
}

/** Where requests go. The server keeps a key only while this stays the same. */
const addressOf = ({ provider, base_url }) => base_url?.trim().replace(/\/+$/, "") || provider || "openai";

function ModelForm({ saved }) {
  const [form, setForm] = useState(() => Object.fromEntries(FIELDS.map((name) => [name, saved[name] ?? ""])));
  const [results, setResults] = useState(null);
  const provider = saved.providers.find((each) => each.name === (form.provider || (!form.base_url && "openai")));
  const keyState = !saved.has_key ? "none" : form.api_key === "" ? "removed" : addressOf(form) === addressOf(saved) ? "kept" : "moved";

  function change(values) {
    setForm((before) => ({ ...before, ...values }));
    setResults(null);
  }

  async function save() {
    const { provider, base_url, api_key, ...names } = form;
    // A key goes with the address that it was typed for.
    const isPlaced = api_key !== undefined || Object.keys(differing({ provider, base_url }, saved)).length > 0;
    await api.patch("/admin/model", { ...differing(names, saved), ...(isPlaced && { provider, base_url, api_key }) });
    change({ api_key: undefined });
    toast(t("admin.model.saved"));
  }

  async function test() {
    setResults(null);
    setResults(await api.post("/admin/model/test", form, { quiet: true, retry: false }));
  }

  const field = (name, more) =>
    h(Field, { name, label: t(`admin.model.${name}`), value: form[name], oninput: (event) => change({ [name]: event.target.value }), ...PLAIN, ...more });
  const providers = [{ value: "", label: t("admin.model.by_address") }, ...saved.providers.map((each) => ({ value: each.name, label: titleOf(each) }))];
  const key = {
    type: "password",
    autocomplete: "new-password",
    placeholder: keyState === "kept" ? "••••••••••••" : null,
    hint: t(`admin.model.key.${keyState}`),
    oninput: (event) => change({ api_key: event.target.value || undefined }),
  };
  const forgetKey = keyState === "kept" && !form.api_key && h(Button, { kind: "quiet", onclick: () => change({ api_key: "" }) }, t("admin.model.key.remove"));
  return [
    h(Source, saved),
    h(
      ".panel",
      h(
        Form,
        { onSubmit: save, extra: [h(Button, { icon: "play", onclick: test }, t("admin.model.test")), forgetKey] },
        h(".admin-fields", field("provider", { options: providers }), field("base_url", { inputmode: "url", placeholder: provider?.base_url ?? "https://host/v1" })),
        field("api_key", key),
        field("model", { placeholder: provider?.default_model, hint: t("admin.model.model_hint") }),
        h(".admin-fields", field("router_model", { hint: t("admin.model.router_hint") }), field("vision_model", { hint: t("admin.model.vision_hint") })),
        h(".stack.admin-results", { role: "status" }, results?.map(result)),
      ),
    ),
  ];
}

function result({ setting, model, ok, message, latency_ms }) {
  return h(Notice, { key: setting, kind: ok ? "good" : "warning" }, h("strong", joined(model, ok && took(latency_ms))), "\n", message);
}

function Source({ source, environment_has_model }) {
  async function reset() {
    const text = t(environment_has_model ? "admin.model.reset_text" : "admin.model.reset_text_none");
    if (await confirm({ title: t("admin.model.reset"), text, danger: true })) await api.delete("/admin/model");
  }
  const actions = source === "console" && h(Button, { small: true, onclick: reset }, t("admin.model.reset"));
  return h(Section, { title: t(`admin.model.source.${source}`), hint: t(`admin.model.source.${source}_text`), actions });
}
