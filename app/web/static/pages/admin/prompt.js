// Exactly what a model was sent, and what it answered. All of it is shown as plain text.

import { CopyButton, h, hasWords, t } from "../../kit.js";

const asJson = (value) => (typeof value === "string" ? value : JSON.stringify(value, null, 2));

export function Prompt({ request, answer }) {
  const tools = request.tools ?? [];
  return [
    request.messages.map(({ role, content, reasoning_content, tool_calls }) =>
      message(role, content, reasoning_content, tool_calls?.map((each) => each.function)),
    ),
    tools.length > 0 &&
      h(
        "details.admin-offered",
        h("summary", t("admin.trace.offered", { count: tools.length }), h("code", tools.map((each) => each.function.name).join(", "))),
        h("pre.admin-text", asJson(tools)),
      ),
    answer && message("answer", answer.content, answer.reasoning, answer.tool_calls),
    h(".row", h(CopyButton, { small: true, text: asJson({ request, answer }) }, t("admin.trace.copy"))),
  ];
}

function message(role, content, reasoning, calls = []) {
  const parts = Array.isArray(content) ? content : [{ text: content }];
  return h(
    ".admin-message",
    { class: role === "answer" && "answer" },
    h("p.admin-role", hasWords(`admin.trace.roles.${role}`) ? t(`admin.trace.roles.${role}`) : role),
    reasoning && h("pre.admin-text.muted", reasoning),
    parts.map(part),
    calls.map((call) => h("pre.admin-text", `${call.name}(${asJson(call.arguments)})`)),
  );
}

function part({ text, image_url }) {
  if (image_url?.url.startsWith("data:image/")) return h("img.admin-picture", { src: image_url.url, alt: t("admin.trace.picture") });
  return text && h("pre.admin-text", text);
}
