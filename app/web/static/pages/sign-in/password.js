import { Field, Form, h, navigate, Notice, t, useEffect, user } from "../../kit.js";
import { PasswordField, USERNAME } from "../../forms/password.js";
import { Card, enter } from "./entering.js";

/** `problem` is why another way in did not work. */
export function ByPassword({ problem }) {
  useEffect(() => void (user.value && navigate("/", { replace: true })), []);
  return [
    h(
      Card,
      { title: t("sign-in.title") },
      problem && h(Notice, { kind: "warning" }, problem),
      h(
        Form,
        { submit: t("sign-in.title"), onSubmit: (values) => enter("/sign-in/password", values) },
        h(Field, { label: t("sign-in.username"), ...USERNAME }),
        h(PasswordField, { label: t("sign-in.password"), name: "password" }),
      ),
    ),
    h(
      "details.sign-in-help.small.muted",
      h("summary", t("sign-in.help.title")),
      h("p", t("sign-in.help.owner"), " ", h("code", "daykeeper link")),
      h("p", t("sign-in.help.forgot"), " ", h("code", "daykeeper password")),
      h("p", t("sign-in.help.phone")),
      h("p", t("sign-in.help.member")),
    ),
  ];
}
