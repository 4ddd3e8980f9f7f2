import { api, Button, Field, Form, format, h, Loading, messageOf, Notice, t, useEffect, user, useState } from "../../kit.js";
import { PasswordField, USERNAME } from "../../forms/password.js";
import { Card, enter } from "./entering.js";

export function ByInvitation({ secret }) {
  const [{ invitation, problem }, setState] = useState({});
  useEffect(async () => {
    try {
      setState({ invitation: await api.post("/invitation/check", { secret }, { quiet: true }) });
    } catch (error) {
      setState({ problem: messageOf(error) });
    }
  }, []);

  const title = t("sign-in.join.title");
  if (problem) {
    return h(Card, { title }, h(Notice, { kind: "warning" }, problem), h(Button, { href: "/sign-in" }, t("sign-in.title")));
  }
  if (!invitation) return h(Card, { title }, h(Loading));

  const timezone = format.deviceZone();
  return h(
    Card,
    { title, text: t("sign-in.join.text", { name: invitation.invited_by }) },
    user.value && h(Notice, {}, t("sign-in.join.instead", { name: user.value.id })),
    h(
      Form,
      { submit: t("sign-in.join.action"), onSubmit: (values) => enter("/invitation/accept", { ...values, secret, timezone }) },
      h(Field, { label: t("sign-in.username"), hint: t("sign-in.join.username"), maxlength: 40, ...USERNAME }),
      h(PasswordField, { label: t("sign-in.password"), name: "password", isNew: true }),
    ),
    h("p.small.muted", t("sign-in.join.privacy")),
  );
}
