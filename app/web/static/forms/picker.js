import { h, Icon, toastError, useState } from "../kit.js";

/** A place to drop files, or to tap and choose them. `onFiles` may return a promise. */
export function FilePicker({ label, hint, onFiles, ...rest }) {
  const [state, setState] = useState(null);

  async function take(files) {
    setState("busy");
    try {
      if (files.length) await onFiles(files);
    } catch (error) {
      toastError(error);
    }
    setState(null);
  }

  function onchange({ target }) {
    const files = [...target.files];
    target.value = ""; // Or choosing the same file again would be no change.
    take(files);
  }

  // The input covers the whole area, so the browser itself takes the drop.
  const dragging = { ondragenter: () => setState("over"), ondragleave: () => setState(null) };
  return h(
    "label.picker",
    { class: state, "aria-busy": state === "busy" || null },
    h(Icon, { name: "upload" }),
    h("span.picker-label", label),
    hint && h("span.muted.small", hint),
    h("input", { type: "file", disabled: state === "busy", onchange, ...dragging, ...rest }),
  );
}

/** The API takes a file as the whole body, and must not take a JSON file for its own JSON. */
export function bodyOf(file) {
  return file.slice(0, file.size, "application/octet-stream");
}
