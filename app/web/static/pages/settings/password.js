import { api, Field, Form, h, Section, t, toast, user, useStore } from "../../kit.js";
import { PasswordField, USERNAME } from "../../forms/password.js";

export default function Password() {
  const { id, has_password: hasOne } = useStore(user) ?? {};
  const state = hasOne ? "change" : "set";

  async function save({ username, ...values }, form) {
    await api.put("/account/password", values, { retry: false });
    for (const field of form.querySelectorAll("input:not([readonly])")) field.value = "";
    toast(t("settings.password.saved"));
  }
  return h(
    Section,
    { title: t(`settings.password.${state}`), hint: t(`settings.password.${state}_hint`) },
    h(
      ".panel",
      h(
        Form,
        { onSubmit: save },
        h(Field, { label: t("sign-in.username"), value: id, readonly: true, ...USERNAME }),
        hasOne && h(PasswordField, { key: "current", label: t("settings.password.current"), name: "current" }),
        hasOne && h("p.small.muted", id === "owner" ? [t("settings.password.forgot_owner"), " ", h("code", "daykeeper password")] : t("settings.password.forgot")),
        h(PasswordField, { key: "new", label: t("settings.password.new"), name: "new", isNew: true }),
      ),
    ),
  );
}
