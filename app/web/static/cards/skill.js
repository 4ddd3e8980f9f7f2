import { Badge, h, t } from "../kit.js";

export default function SavedSkill({ data: { name, status, description, instructions } }) {
  return h(
    ".stack",
    h("p", h("strong", name), " ", h(Badge, { kind: status === "published" && "good" }, t(`skills.states.${status}`))),
    h("p.small.muted", description),
    h("pre.sent-text", instructions),
    h("p.small", h("a", { href: "/settings/skills" }, t("skills.open"))),
  );
}
