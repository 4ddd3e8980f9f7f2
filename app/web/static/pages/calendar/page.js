import { addReminder } from "../../forms/reminder.js";
import { Button, format, h, Page, t, Tabs } from "../../kit.js";
import { unitOf } from "../ledger/periods.js";
import { Agenda } from "./agenda.js";
import { Month } from "./month.js";
import { Sharing } from "./sharing.js";

const PARTS = { month: Month, agenda: Agenda, sharing: Sharing };

export default function Calendar({ parts, query }) {
  const part = Object.hasOwn(PARTS, parts[0]) ? parts[0] : "month";
  const day = unitOf(query.day) === "day" ? query.day : format.today();
  const tab = (name) => ({ href: name === "month" ? "/calendar" : `/calendar/${name}`, label: t(`calendar.tabs.${name}`), current: name === part });
  const add = h(Button, { kind: "primary", icon: "plus", onclick: () => void addReminder(day) }, t("forms.reminder.add"));
  return h(
    Page,
    { title: t("calendar.title"), actions: add, wide: true, class: "calendar" },
    h(Tabs, { label: t("calendar.title"), tabs: Object.keys(PARTS).map(tab) }),
    h(PARTS[part], { day }),
  );
}
