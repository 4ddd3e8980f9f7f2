import { api, Field, Form, h, t, toast } from "../../kit.js";
import { Toggle } from "./toggle.js";

export function QuietHours({ saved }) {
  const turn = (on) => api.put("/quiet-hours", { on });
  async function save(values) {
    await api.put("/quiet-hours", { on: true, ...values });
    toast(t("common.saved"));
  }
  const clock = (name) => h(Field, { name, label: t(`settings.quiet.${name}`), type: "time", required: true, value: saved[name].slice(0, 5) });
  return h(
    ".panel.stack",
    h(Toggle, { label: t("settings.quiet.hold"), hint: t("settings.quiet.hint"), checked: saved.on, save: turn }),
    saved.on && h(Form, { onSubmit: save }, h(".pair", clock("start"), clock("end"))),
  );
}
