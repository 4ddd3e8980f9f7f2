// The statements that were imported, each of which can be removed whole.

import { write } from "../../forms/writing.js";
import { api, Button, format, h, Item, List, More, Section, t, usePaged } from "../../kit.js";

export function Imports() {
  const imports = usePaged("/imports", { limit: 10 });
  if (!imports.data?.length) return null;
  return h(Section, { title: t("ledger.imports.title") }, h(List, imports.data.map(row)), h(More, { of: imports }));
}

/** @param {{id: number, name: string, account: string, first_day: string, last_day: string, row_count: number}} made */
function row({ id, name, account, first_day, last_day, row_count }) {
  const days = [...new Set([first_day, last_day])].map((day) => format.date(day)).join(" – ");
  const remove = { kind: "quiet", icon: "trash", label: t("ledger.imports.remove", { name }), onclick: () => write(api.delete(`/imports/${id}`)) };
  const detail = [account, days, t("ledger.imports.rows", { count: row_count })].filter(Boolean).join(" · ");
  return h(Item, { key: id, icon: "file", title: name, detail, actions: h(Button, remove) });
}
