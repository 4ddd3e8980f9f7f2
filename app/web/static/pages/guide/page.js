// The user's guide: its chapters at /guide, and the third of them at /guide/3.

import { language } from "../../core/words.js";
import { Failed, h, Icon, Item, List, Loading, Markdown, Page, t, useEffect, useState, useStore } from "../../kit.js";

/** @typedef {{title: string, pictures: {caption: string, path: string}[], tree: unknown[]}} Chapter */

/** @param {string} path */
const address = (path) => new URL(`../../guide/${path}`, import.meta.url).href;

/** @param {{parts: string[]}} props */
export default function Guide({ parts: [number] }) {
  const spoken = useStore(language);
  const [{ chapters, error }, setLoaded] = useState({});
  const load = () =>
    fetch(address(`${spoken}.json`))
      .then((response) => response.json())
      .then(
        (chapters) => setLoaded({ chapters }),
        (error) => setLoaded({ error }),
      );
  useEffect(() => void load(), [spoken]);

  const title = t("shell.pages.guide");
  if (!chapters) return h(Page, { title }, error ? h(Failed, { error, retry: load }) : h(Loading));
  const rows = chapters.map(row);
  const at = Number(number);
  const chapter = chapters[at - 1];
  if (!chapter) return h(Page, { title, subtitle: t("shell.about.guide") }, h(List, {}, rows));
  const text = h(Markdown, { tree: chapter.tree });
  return h(Page, { key: at, title: chapter.title, back: "/guide", class: "guide" }, chapter.pictures.map(picture), text, rows[at] && h(List, {}, rows[at]));
}

/** @param {Chapter} chapter @param {number} index */
function row({ title }, index) {
  return h(Item, { key: index, title: `${index + 1}. ${title}`, href: `/guide/${index + 1}`, end: h(Icon, { name: "right", class: "muted" }) });
}

/** @param {Chapter["pictures"][number]} picture */
function picture({ caption, path }) {
  return h("img.guide-picture", { key: path, src: address(path), alt: caption });
}
