// A file that this server makes when it is asked for.

import { Button, h, Icon, t } from "../kit.js";

export default function Download({ data }) {
  const { href, name, detail } = data;
  return h(
    ".download",
    h("span.item-icon", h(Icon, { name: "file" })),
    h(".grow", h("p.truncate", name), detail && h("p.item-detail", detail)),
    href.startsWith("/api/") && h(Button, { icon: "download", href, download: name }, t("common.download")),
  );
}
