// The receipt or screenshot behind an entry.

import { api, h, useLoad } from "../kit.js";

/** @param {{id: string, name: string}} picture */
export function Picture({ id, name }) {
  const src = api.address(`/ledger/pictures/${id}`);
  return h("a.entry-picture", { href: src, target: "_blank" }, h("img", { src, alt: name }));
}

/** @param {{id: number}} entry */
export function Pictures({ id }) {
  /** @type {{id: string, name: string}[]} */
  const items = useLoad(`/ledger/entries/${id}/pictures`, {}, { live: false }).data?.items ?? [];
  return items.length > 0 && h(".row.wrap", items.map((each) => h(Picture, { key: each.id, ...each })));
}
