import { addEntry } from "../../forms/entry.js";
import { Button, h, Page, t, Tabs } from "../../kit.js";
import { Accounts } from "./accounts.js";
import { Budgets } from "./budgets.js";
import { Entries } from "./entries.js";
import { Files } from "./files.js";
import { Recurring } from "./recurring.js";
import { Trends } from "./trends.js";

const PARTS = { entries: Entries, budgets: Budgets, accounts: Accounts, recurring: Recurring, trends: Trends, files: Files };

export default function Ledger({ parts, query }) {
  const part = Object.hasOwn(PARTS, parts[0]) ? parts[0] : "entries";
  const tab = (name) => ({ href: name === "entries" ? "/ledger" : `/ledger/${name}`, label: t(`ledger.tabs.${name}`), current: name === part });
  const add = h(Button, { kind: "primary", icon: "plus", onclick: () => void addEntry() }, t("forms.entry.add"));
  return h(
    Page,
    { title: t("ledger.title"), actions: add, wide: true, class: "ledger" },
    h(Tabs, { label: t("ledger.title"), tabs: Object.keys(PARTS).map(tab) }),
    h(PARTS[part], { query }),
  );
}
