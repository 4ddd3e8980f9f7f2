import { afterProfileChange } from "../../forms/zone.js";
import { api, Field, Form, h, loaded, locale, Section, Segmented, t, theme, toast, useLoad, useStore } from "../../kit.js";

const THEMES = { system: "desktop", light: "sun", dark: "moon" };

export default function Profile() {
  const profile = useLoad("/profile");
  const themes = Object.entries(THEMES).map(([value, icon]) => ({ value, icon, label: t(`settings.profile.themes.${value}`) }));
  const form = (saved) => h(".panel", h(ProfileForm, { saved }));
  const appearance = t("settings.profile.appearance");
  return [
    h(Section, { title: t("settings.profile.you") }, loaded(profile, form)),
    h(
      Section,
      { title: appearance, hint: t("settings.profile.appearance_hint") },
      h(Segmented, { label: appearance, options: themes, value: useStore(theme), onChange: theme.set }),
    ),
  ];
}

function ProfileForm({ saved }) {
  const shown = { ...saved, name: saved.name ?? "", language: saved.language ?? "", default_hour: saved.default_hour.slice(0, 5) };
  const field = (name, more) => h(Field, { name, label: t(`settings.profile.${name}`), value: shown[name], ...more });

  async function save(values) {
    const changes = Object.entries(values).filter(([name, value]) => value !== shown[name]);
    if (changes.length) await afterProfileChange(await api.patch("/profile", Object.fromEntries(changes), { revision: saved.revision }));
    toast(t("common.saved"));
  }

  const languages = [{ value: "", label: t("settings.profile.automatic") }, { value: "en", label: "English" }, { value: "zh", label: "中文" }];
  const names = new Intl.DisplayNames(locale(), { type: "currency" });
  return h(
    Form,
    { onSubmit: save },
    field("name", { maxlength: 60, autocomplete: "nickname" }),
    h(".pair", field("assistant_name", { maxlength: 60, required: true }), field("assistant_emoji", { maxlength: 16 })),
    h(".pair", field("language", { options: languages }), field("currency", { options: choices("currency", saved.currency, (code) => `${code} · ${names.of(code)}`) })),
    field("timezone", { options: choices("timeZone", saved.timezone, (each) => each.replaceAll("_", " ")) }),
    field("default_hour", { type: "time", required: true, hint: t("settings.profile.default_hour_hint") }),
  );
}

/** A browser's list may lack the user's own, or know it by another name. */
function choices(kind, own, labelOf) {
  return [...new Set([own, ...Intl.supportedValuesOf(kind)])].sort().map((value) => ({ value, label: labelOf(value) }));
}
