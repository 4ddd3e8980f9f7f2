// The model's work on notes, each in a sheet.

import { write } from "../../forms/writing.js";
import { api, Button, Field, Form, h, navigate, openSheet, t, useLoad } from "../../kit.js";
import { Diff } from "./diff.js";
import { Findings } from "./findings.js";

const LONGEST = 4000;

export async function draft() {
  const written = await openSheet({ title: t("notes.draft.title") }, (close) => h(Brief, { close }));
  if (written) navigate(`/notes/${written.item.id}`);
}

function Brief({ close }) {
  const notes = useLoad("/notes", { limit: 200 }, { live: false }).data?.items ?? [];
  const options = [{ value: "", label: t("notes.draft.no_source") }, ...notes.map(({ id, title }) => ({ value: id, label: title }))];
  const submit = async ({ brief, source }) => close(await write(api.post("/notes/drafts", { brief, sources: source ? [source] : [] })));
  return h(
    Form,
    { onSubmit: submit, onCancel: close, submit: t("notes.draft.submit") },
    h(Field, { label: t("notes.draft.brief"), name: "brief", rows: 4, required: true, autofocus: true, maxlength: LONGEST, hint: t("notes.draft.hint") }),
    notes.length > 0 && h(Field, { label: t("notes.draft.source"), name: "source", options }),
  );
}

export async function review(note) {
  const { findings } = await api.post(`/notes/${note.id}/review`, {}, { quiet: true });
  const instructions = findings.map((each) => [each.quote && `“${each.quote}”`, each.problem, each.suggestion].filter(Boolean).join(" "));
  openSheet({ title: t("notes.review.title") }, (close) => [
    h(Findings, { findings }),
    findings.length > 0 && h(".actions", h(Button, { kind: "primary", onclick: () => close(true) }, t("notes.review.mend"))),
  ]).then((wanted) => wanted === true && fix(note, instructions.join("\n").slice(0, LONGEST)));
}

export async function fix(note, instructions = "") {
  const proposed = await openSheet({ title: t("notes.fix.title") }, (close) =>
    h(
      Form,
      { onSubmit: async (values) => close(await api.post(`/notes/${note.id}/fix`, values, { quiet: true })), onCancel: close, submit: t("notes.fix.submit") },
      h(Field, { label: t("notes.fix.what"), name: "instructions", value: instructions, rows: 4, required: true, autofocus: true, maxlength: LONGEST }),
    ),
  );
  if (!proposed) return;
  const path = `/proposals/${proposed.proposal_id}`;
  await openSheet({ title: t("notes.fix.proposed"), wide: true }, (close) =>
    h(
      Form,
      { onSubmit: async () => close(await write(api.post(`${path}/confirm`))), onCancel: close, submit: t("notes.fix.apply") },
      h(Diff, { lines: proposed.lines }),
    ),
  );
}
