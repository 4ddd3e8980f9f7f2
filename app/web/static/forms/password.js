import { Button, Field, h, t, useState } from "../kit.js";

/** What a field needs for a password keeper to fill it, and for a phone to leave it as it is typed. */
export const USERNAME = { name: "username", autocomplete: "username", autocapitalize: "none", spellcheck: false, required: true };

/** It can be shown, so a new one need not be typed twice. */
export function PasswordField({ isNew, ...rest }) {
  const [shown, setShown] = useState(false);
  const kind = isNew ? { autocomplete: "new-password", minlength: 10, hint: t("sign-in.password_hint") } : { autocomplete: "current-password" };
  return h(
    ".password",
    h(Field, { type: shown ? "text" : "password", required: true, autocapitalize: "none", spellcheck: false, ...kind, ...rest }),
    h(Button, { kind: "quiet", icon: "eye", label: t("sign-in.show"), "aria-pressed": shown, onclick: () => setShown(!shown) }),
  );
}
