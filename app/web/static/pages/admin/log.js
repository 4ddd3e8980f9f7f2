// What the logs share: their filters, which are kept in the address, and their list.

import { Button, Empty, h, List, loaded, More, setQuery, t, usePaged } from "../../kit.js";

/** `row` draws one item. `none` names the words for an empty log. The children go before the filters. */
export function Log({ path, query, row, icon, none, children }) {
  const failed = query.failed === "true";
  const log = usePaged(path, { user: query.user, failed: failed || null });
  const ids = new Set([...(usePaged("/admin/users", { limit: 200 }, { live: false }).data ?? []).map((each) => each.id), query.user]);
  const users = h(
    "select",
    { "aria-label": t("admin.user"), onchange: (event) => setQuery({ user: event.target.value }) },
    h("option", { value: "" }, t("admin.all_users")),
    [...ids].filter(Boolean).map((id) => h("option", { key: id, value: id, selected: id === query.user }, id)),
  );
  const empty = failed || query.user ? { title: t("admin.no_match") } : { title: t(`${none}.none`), text: t(`${none}.none_text`) };
  return h(
    ".stack",
    h(
      ".admin-filters",
      children,
      users,
      h(Button, { icon: "warning", "aria-pressed": failed, onclick: () => setQuery({ failed: !failed || null }) }, t("admin.failed_only")),
      h(Button, { kind: "quiet", icon: "refresh", label: t("admin.refresh"), onclick: log.reload }),
    ),
    loaded(log, (rows) => (rows.length ? h(List, {}, rows.map(row)) : h(".panel", h(Empty, { icon, ...empty })))),
    h(More, { of: log }),
  );
}
