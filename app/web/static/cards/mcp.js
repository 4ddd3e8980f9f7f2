import { h, t } from "../kit.js";

/** A read is folded away, since the reply words it. */
export default function McpCall({ data: { server, tool, arguments: sent, result, wrote } }) {
  const part = (title, text) => text && [h("p.small.muted", title), h("pre.sent-text", text)];
  return h(
    "details.mcp-call",
    { open: wrote },
    h("summary", t(wrote ? "mcp.sent" : "mcp.asked", { server }), " · ", h("code", tool)),
    part(t("mcp.arguments"), sent !== "{}" && sent),
    part(t("mcp.result"), result),
  );
}
