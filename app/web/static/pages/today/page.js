import { addEntry } from "../../forms/entry.js";
import { ModelOffer } from "../../forms/model.js";
import { addReminder } from "../../forms/reminder.js";
import { ZoneNotice } from "../../forms/zone.js";
import { Button, format, h, Page, t, useEffect, user, useState, useStore } from "../../kit.js";
import Lists from "../../lists/lists.js";
import { Agenda } from "./agenda.js";
import { Latest, Spending } from "./money.js";
import { Pending } from "./pending.js";

export default function Today() {
  const { name } = useStore(user) ?? {};
  const [{ today, part }, setMoment] = useState(moment);
  // A page that is left open overnight turns to the new day.
  useEffect(() => {
    const timer = setInterval(() => setMoment(moment()), 60_000);
    return () => clearInterval(timer);
  }, []);

  const greeting = t(`today.${part}`);
  return h(
    Page,
    {
      title: t("common.today"),
      subtitle: `${format.formatted(today, { weekday: "long", month: "long", day: "numeric" }).replace("日星期", "日 星期")} · ${name ? t("today.named", { greeting, name }) : greeting}`,
      wide: true,
    },
    h(ZoneNotice),
    h(ModelOffer),
    h(
      ".today-columns",
      h(".today-column", h(Pending), h(Agenda, { today, add: h(Add, { label: t("forms.reminder.add"), onclick: () => void addReminder() }) }), h(Lists)),
      h(".today-column", h(Spending, { today }), h(Latest, { add: h(Add, { label: t("forms.entry.add"), onclick: () => void addEntry() }) })),
    ),
  );
}

function Add(props) {
  return h(Button, { kind: "quiet", small: true, icon: "plus", ...props }, t("common.add"));
}

function moment() {
  const hour = Number(format.formatted(format.now(), { timeStyle: "short" }, "sv").slice(0, 2));
  return { today: format.today(), part: hour < 5 || hour >= 18 ? "evening" : hour < 12 ? "morning" : "afternoon" };
}
