import { differing } from "../../forms/writing.js";
import { api, Field, Form, h, t, toast } from "../../kit.js";
import { Toggle } from "./toggle.js";

export function QuietHours({ saved }) {
  const turn = (on) => api.put("/quiet-hours", { on });
  const shown = { start: saved.start.slice(0, 5), end: saved.end.slice(0, 5) };
  async function save(values) {
    const changes = differing(values, shown);
    if (Object.keys(changes).length) await api.put("/quiet-hours", { on: true, ...changes });
    toast(t("common.saved"));
  }
  const clock = (name) => h(Field, { name, label: t(`settings.quiet.${name}`), type: "time", required: true, value: shown[name] });
  return h(
    ".panel.stack",
    h(Toggle, { label: t("settings.quiet.hold"), hint: t("settings.quiet.hint"), checked: saved.on, save: turn }),
    saved.on && h(Form, { onSubmit: save }, h(".pair", clock("start"), clock("end"))),
  );
}
