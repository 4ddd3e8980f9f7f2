import { Form, h, Notice, t, user } from "../../kit.js";
import { PasswordField } from "../../forms/password.js";
import { Card, enter } from "./entering.js";

/** The link is used up only once the new password has been accepted. */
export function ByReset({ secret }) {
  return h(
    Card,
    { title: t("sign-in.reset.title"), text: t("sign-in.reset.text") },
    user.value && h(Notice, {}, t("sign-in.reset.instead", { name: user.value.id })),
    h(
      Form,
      { submit: t("sign-in.reset.action"), onSubmit: ({ password }) => enter("/sign-in/reset", { secret, password }) },
      h(PasswordField, { label: t("sign-in.reset.password"), name: "password", isNew: true }),
    ),
  );
}
