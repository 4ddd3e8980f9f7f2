import { write } from "../../forms/writing.js";
import { api, Badge, Button, CopyButton, Empty, Field, Form, h, Item, List, loaded, openSheet, Section, Switch, t, useLoad, user } from "../../kit.js";

const EXAMPLE = JSON.stringify({ mcpServers: { amap: { url: "https://mcp.amap.com/mcp?key=…" } } }, null, 2);

const pathOf = (server) => `/mcp/servers/${encodeURIComponent(server.name)}`;

export default function Mcp() {
  const servers = useLoad("/mcp/servers");
  const ask = () => void openSheet({ title: t("mcp.add"), wide: true }, (close) => h(ConfigForm, { close }));
  const none = h(".panel", h(Empty, { icon: "plug", title: t("mcp.none"), text: t("mcp.none_text") }));
  const address = `${location.origin}/mcp`;
  return [
    h(
      Section,
      { title: t("mcp.yours"), hint: t("mcp.yours_hint"), actions: h(Button, { small: true, icon: "plus", onclick: ask }, t("common.add")) },
      loaded(servers, ({ items }) => (items.length ? h(List, {}, items.map(row)) : none)),
    ),
    h(
      Section,
      { title: t("mcp.for_others"), hint: t("mcp.for_others_hint") },
      h(".row", h("code.settings-secret.grow", address), h(CopyButton, { text: address })),
      h("p.small", h("a", { href: "/settings/tokens" }, t("mcp.make_token"))),
    ),
  ];
}

function row(server) {
  const { name, place, description, enabled, shared } = server;
  const turn = () => write(api.patch(pathOf(server), { enabled: !enabled }));
  const open = () => void openSheet({ title: name, wide: true }, (close) => h(Tools, { server, close }));
  return h(Item, {
    key: name,
    icon: server.transport === "stdio" ? "code" : "plug",
    title: name,
    detail: [place, description].filter(Boolean).join(" · "),
    end: (shared || !enabled) && h(Badge, {}, t(enabled ? "mcp.shared" : "mcp.off")),
    onclick: enabled ? open : null,
    actions: !shared && [
      h(Button, { kind: "quiet", icon: enabled ? "pause" : "play", label: t(enabled ? "mcp.turn_off" : "mcp.turn_on", { name }), onclick: turn }),
      h(Button, { kind: "quiet", icon: "trash", label: t("mcp.remove", { name }), onclick: () => write(api.delete(pathOf(server))) }),
    ],
  });
}

function ConfigForm({ close }) {
  const hint = t(user.value?.role === "admin" ? "mcp.config_hint_admin" : "mcp.config_hint");
  const typing = { required: true, autofocus: true, autocomplete: "off", autocapitalize: "none", spellcheck: false };
  return h(
    Form,
    { onSubmit: async (values) => close(await write(api.post("/mcp/servers", values))), onCancel: close, submit: t("common.add") },
    h(Field, { label: t("mcp.config"), name: "config", class: "settings-source", rows: 10, placeholder: EXAMPLE, hint, ...typing }),
  );
}

/** Connects to the server, so it is also the test of its configuration. */
function Tools({ server, close }) {
  return loaded(useLoad(`${pathOf(server)}/tools`), ({ items }) => {
    const save = async (ticked) => {
      // The list is saved whole, so the switches that were moved are laid over what it is by now.
      const moved = new Map(items.flatMap(({ name, allowed }, index) => (ticked[`tool-${index}`] === allowed ? [] : [[name, !allowed]])));
      if (!moved.size) return close();
      const { items: latest } = await api.get(`${pathOf(server)}/tools`);
      const names = latest.filter(({ name, allowed }) => moved.get(name) ?? allowed).map((each) => each.name);
      close(await write(api.patch(pathOf(server), { allowed_tools: names.length === latest.length ? ["*"] : names })));
    };
    const choice = ({ name, description, read_only: reads, allowed }, index) =>
      h(Switch, {
        key: name,
        name: `tool-${index}`,
        label: [name, " ", h(Badge, { kind: reads ? "good" : "warning" }, t(reads ? "mcp.reads" : "mcp.asks"))],
        hint: description,
        checked: allowed,
        disabled: server.shared,
      });
    return h(
      Form,
      { onSubmit: save, onCancel: close, submit: server.shared || !items.length ? null : t("common.save") },
      h("p.muted.small", t("mcp.connected", { count: items.length })),
      items.map(choice),
    );
  });
}
