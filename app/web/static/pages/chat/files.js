// Files that are picked, pasted or dropped, until they are sent.

import { Button, format, h, Icon, t, toast, useEvent, useMemo, useState, useStore, store } from "../../kit.js";

const PICTURES = /^image\/(png|jpeg|gif|webp|avif)$/;

/** A file as the API takes it. */
export function encoded(blob, name = blob.name) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name, media_type: blob.type, base64: reader.result.split(";base64,")[1] ?? "" });
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

const sizeOf = (file) => (file.base64.length * 3) / 4;

/** Until the limits are known, they are left to the server. */
export function useFiles(limits = { files: Infinity, megabytes: Infinity }) {
  const kept = useMemo(() => store([]), []);

  /** Says why not, if it cannot. */
  async function addOne(file) {
    if (kept.value.length >= limits.files) return t("chat.too_many_files", { count: limits.files });
    const size = kept.value.reduce((sum, each) => sum + sizeOf(each), file.size);
    if (size > limits.megabytes * 2 ** 20) return t("chat.too_large", { name: file.name, limit: limits.megabytes });
    const read = await encoded(file).catch(() => null); // A folder can be dropped, but not read.
    if (!read) return t("chat.unreadable", { name: file.name });
    kept.set((all) => [...all, read]);
  }

  async function add(given) {
    const refusals = [];
    for (const file of [...given]) refusals.push(await addOne(file));
    if (refusals.some(Boolean)) toast([...new Set(refusals.filter(Boolean))].join("\n"), { kind: "error" });
  }

  function take() {
    const all = kept.value;
    kept.set([]);
    return all;
  }
  return { files: useStore(kept), add, take, remove: (file) => kept.set((all) => all.filter((each) => each !== file)) };
}

export function Attached({ files, onRemove }) {
  return files.length > 0 && h("ul.attached", files.map((file) => h(File, { file, onRemove })));
}

function File({ file, onRemove }) {
  const src = useMemo(() => PICTURES.test(file.media_type) && `data:${file.media_type};base64,${file.base64}`, [file]);
  return h(
    "li",
    src ? h("img", { src, alt: "" }) : h(Icon, { name: "file" }),
    h(".grow", h("p.truncate", file.name), h("p.item-detail", format.fileSize(sizeOf(file)))),
    h(Button, { kind: "quiet", small: true, icon: "close", label: t("chat.remove_file", { name: file.name }), onclick: () => onRemove(file) }),
  );
}

export function DropZone({ onDrop }) {
  const [over, setOver] = useState(false);
  const withFiles = (handler) => (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    handler(event);
  };
  useEvent(document, "dragover", withFiles(() => setOver(true)));
  useEvent(document, "dragleave", (event) => event.relatedTarget || setOver(false));
  useEvent(document, "drop", withFiles((event) => (setOver(false), onDrop(event.dataTransfer.files))));
  return over && h(".drop-zone", h(Icon, { name: "upload" }), h("p.empty-title", t("chat.drop")), h("p.small", t("chat.drop_hint")));
}
