// What Daykeeper does without being asked.

import { api, Button, Field, Form, h, loaded, Notice, openSheet, Section, t, useLoad, user } from "../../kit.js";
import { Toggle } from "./toggle.js";

export default function Routines() {
  const [briefings, learning] = [useLoad("/briefings"), useLoad("/learning")];
  const learn = { label: t("settings.routines.learn"), hint: t("settings.routines.learn_hint"), save: (on) => api.put("/learning", { on }) };
  return [
    h(
      Section,
      { title: t("settings.routines.briefings"), hint: t("settings.routines.briefings_hint") },
      loaded(briefings, (all) => h(".panel.stack", all.map((each, n) => [n > 0 && h("hr"), h(Briefing, each)]))),
    ),
    h(
      Section,
      { title: t("settings.routines.learning") },
      loaded(learning, ({ on }) =>
        h(".panel.stack", h(Toggle, { ...learn, checked: on }), on && !user.value?.has_model && h(Notice, {}, t("settings.routines.no_model"))),
      ),
    ),
  ];
}

function Briefing({ kind, on, when }) {
  const [path, title] = [`/briefings/${kind}`, t(`settings.routines.${kind}.title`)];
  const retime = () =>
    void openSheet({ title }, (close) =>
      h(
        Form,
        { onSubmit: async (values) => close(await api.put(path, { on: true, ...values })), onCancel: close },
        h(Field, { label: t("settings.routines.when"), name: "when", hint: t(`settings.routines.${kind}.example`), placeholder: when, required: true, autofocus: true }),
      ),
    );
  return [
    h(Toggle, { label: title, hint: t(`settings.routines.${kind}.text`), checked: on, save: (wanted) => api.put(path, { on: wanted }) }),
    on && h(".row", h(Button, { small: true, icon: "clock", label: t("settings.routines.retime", { when }), onclick: retime }, when)),
  ];
}
