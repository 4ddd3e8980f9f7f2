import { Button, h, Loading, messageOf, t, useEffect, user, useState } from "../../kit.js";
import { Card, enter } from "./entering.js";
import { ByPassword } from "./password.js";

export function ByLink({ secret }) {
  const [problem, setProblem] = useState(null);
  // Someone else's link would put what the user writes next into that person's account, so it needs a yes.
  const [already] = useState(user.value);
  const use = () => enter("/sign-in/link", { secret }).catch((error) => setProblem(messageOf(error)));
  useEffect(() => void (already || use()), []);

  if (!already) return problem ? h(ByPassword, { problem }) : h(Card, { title: t("sign-in.working") }, h(Loading));
  return h(
    Card,
    { title: t("sign-in.already.title", { name: already.id }), text: t(`sign-in.already.${problem ? "gone" : "text"}`) },
    h(Button, { kind: "primary", href: "/" }, t("sign-in.already.stay")),
    !problem && h(Button, { onclick: use }, t("sign-in.already.switch")),
  );
}
