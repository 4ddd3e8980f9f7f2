import { api, Button, Field, Form, h, messageOf, navigate, Notice, openSheet, refreshUser, Section, t, toast, user, useState } from "../../kit.js";
import { PasswordField, USERNAME } from "../../forms/password.js";
import { bodyOf, FilePicker } from "../../forms/picker.js";
import { undo } from "../../forms/writing.js";

export default function Data() {
  const ask = () => void openSheet({ title: t("settings.data.delete") }, (close) => h(Deletion, { close }));
  const download = { icon: "download", href: api.address("/account/export"), download: "" };
  return [
    part("export", h(Button, download, t("settings.data.export_action"))),
    h(Import),
    part("delete", h(Button, { kind: "danger", icon: "trash", onclick: ask }, t("settings.data.delete_action"))),
  ];
}

function part(name, button) {
  return h(Section, { title: t(`settings.data.${name}`) }, h(".panel.stack", h("p.muted", t(`settings.data.${name}_text`)), h(".row", button)));
}

/** The receipt stays on the page, since it names what must be set up again. */
function Import() {
  const [{ imported, error }, setState] = useState({});
  async function onFiles([file]) {
    setState({});
    try {
      setState({ imported: await api.post("/imports", bodyOf(file), { query: { name: file.name } }) });
    } catch (failure) {
      setState({ error: messageOf(failure) });
    }
  }
  const takeBack = () => undo(imported.change_id).then(() => setState({}));
  return h(
    Section,
    { title: t("settings.data.import") },
    h(
      ".panel.stack",
      h("p.muted", t("settings.data.import_text")),
      h(FilePicker, { label: t("settings.data.import_action"), accept: ".json,application/json", onFiles }),
      error && h(Notice, { kind: "error" }, error),
      imported && h(".stack", { role: "status" }, h(Notice, { kind: "good" }, imported.receipt)),
      imported?.change_id && h(".row", h(Button, { icon: "undo", onclick: takeBack }, t("common.undo"))),
    ),
  );
}

function Deletion({ close }) {
  const { id, has_password: hasPassword } = user.value ?? {};
  async function erase(values) {
    await api.post("/account/delete", values, { retry: false, quiet: true });
    close();
    await refreshUser();
    navigate("/sign-in", { replace: true });
    toast(t("settings.data.deleted"));
  }
  return h(
    Form,
    { onSubmit: erase, onCancel: close, danger: true, submit: t("settings.data.for_good") },
    h(Notice, { kind: "warning" }, t("settings.data.warning")),
    h(Field, { label: t("settings.data.type_name", { name: id }), ...USERNAME, autocomplete: "off" }),
    hasPassword && h(PasswordField, { label: t("sign-in.password"), name: "password" }),
  );
}
