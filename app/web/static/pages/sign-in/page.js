// The way in: by password, by a link that works once, or by an invitation.

import { h, Mark, useEvent, useState } from "../../kit.js";
import { ByInvitation } from "./invitation.js";
import { ByLink } from "./link.js";
import { ByPassword } from "./password.js";
import { ByReset } from "./reset.js";

export default function SignIn({ parts: [way] }) {
  const [secret, setSecret] = useState(location.hash.slice(1));
  // A second link, pasted into this tab, changes nothing but the part after the #.
  useEvent(window, "hashchange", () => setSecret(location.hash.slice(1)));
  const Way = (secret && { link: ByLink, join: ByInvitation, reset: ByReset }[way]) || ByPassword;
  return h(".page.sign-in", h("p.sign-in-name", h(Mark), "Daykeeper"), h(Way, { key: secret, secret }));
}
