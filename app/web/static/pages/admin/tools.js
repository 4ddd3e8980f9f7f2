import { api, Badge, Button, Empty, Field, Form, format, h, Item, List, loaded, More, openSheet, Search, Section, t, toast, usePaged, useState } from "../../kit.js";
import { differing } from "../../forms/writing.js";
import { Toggle } from "../settings/toggle.js";

const TOOLSETS = ["ledger", "schedule", "memory", "conversation", "common", "direct"];

const save = (tool, change) => api.put(`/admin/tools/${encodeURIComponent(tool.name)}`, change);
const stateOf = ({ percent, successor }) => (successor ? "retired" : percent === 100 ? "on" : percent ? "rollout" : "off");

export default function Tools() {
  const tools = usePaged("/admin/tools", { limit: 200 });
  const [words, setWords] = useState("");
  const [limited, setLimited] = useState(false);

  function groups(all) {
    const hasWords = (tool) => `${tool.name} ${tool.title}`.toLowerCase().includes(words.trim().toLowerCase());
    const found = all.filter((tool) => hasWords(tool) && (!limited || stateOf(tool) !== "on" || tool.needs));
    if (!found.length) return h(Empty, { icon: "search", title: t("admin.tools.no_match") });
    return [...new Set([...TOOLSETS, ...found.map((tool) => tool.toolset)])].map((toolset) => {
      const own = found.filter((tool) => tool.toolset === toolset);
      return own.length > 0 && h(Section, { key: toolset, title: t(`admin.toolsets.${toolset}`) }, h(List, {}, own.map((tool) => row(tool, all))));
    });
  }
  const filters = h(
    ".admin-filters",
    h(Search, { label: t("admin.tools.search"), onInput: setWords }),
    h(Button, { icon: "filter", "aria-pressed": limited, onclick: () => setLimited(!limited) }, t("admin.tools.limited")),
  );
  return [h(".stack", filters, h("p.muted.small", t("admin.tools.hint"))), loaded(tools, groups), h(More, { of: tools })];
}

function row(tool, all) {
  const state = stateOf(tool);
  const badges = [
    state === "rollout" && h(Badge, { kind: "warning" }, t("admin.tools.share", { share: format.percent(tool.percent / 100) })),
    state === "retired" && h(Badge, { kind: "error" }, t("admin.tools.states.retired")),
    tool.needs && h(Badge, t("admin.tools.not_set_up")),
  ];
  const isOn = state === "on" || state === "rollout";
  return h(Item, {
    key: tool.name,
    title: h("span.admin-titled", h("span", tool.title), badges),
    detail: h("code", tool.successor ? `${tool.name} → ${tool.successor}` : tool.name),
    onclick: () => openSheet({ title: tool.title }, (close) => h(SwitchForm, { tool, all, close })),
    actions: h(Toggle, { label: h("span.unseen", tool.title), checked: isOn, save: (on) => save(tool, { percent: on ? 100 : 0 }) }),
    class: "admin-tool",
  });
}

function SwitchForm({ tool, all, close }) {
  const [state, setState] = useState(stateOf(tool));

  async function onSubmit({ percent, successor }) {
    const chosen = { percent: state === "rollout" ? Number(percent) : state === "off" ? 0 : 100, successor };
    if (Object.keys(differing(chosen, tool)).length) await save(tool, chosen);
    toast(t("common.saved"));
    close();
  }

  const states = ["on", "rollout", "off", "retired"].map((value) => ({ value, label: t(`admin.tools.states.${value}`) }));
  const others = all.filter((each) => each.name !== tool.name && !each.successor && each.toolset === tool.toolset);
  const share = { name: "percent", type: "number", inputmode: "numeric", min: 1, max: 99, required: true, value: tool.percent % 100 || 50 };
  const successor = { name: "successor", required: true, value: tool.successor, options: ["", ...others.map((each) => ({ value: each.name, label: `${each.title} (${each.name})` }))] };
  return h(
    Form,
    { onSubmit, onCancel: close },
    h(".row.wrap", h("code", tool.name), h(Badge, t(`admin.tools.risks.${tool.risk}`)), h(Badge, `v${tool.version}`)),
    h("p.muted.small", { lang: "en" }, tool.description),
    tool.needs && h("p.small", t("admin.tools.needs", { what: tool.needs })),
    h(Field, { label: t("admin.tools.state"), options: states, value: state, onchange: (event) => setState(event.target.value) }),
    state === "rollout" && h(Field, { label: t("admin.tools.percent"), hint: t("admin.tools.percent_hint"), ...share }),
    state === "retired" && h(Field, { label: t("admin.tools.successor"), hint: t("admin.tools.successor_hint"), ...successor }),
  );
}
