// The box that messages are written in.

import { Button, h, t, useEffect, useRef, useState, useStore } from "../../kit.js";
import { Attached, DropZone, encoded, useFiles } from "./files.js";
import { KnowledgeButton } from "./knowledge.js";
import { stop } from "./outbox.js";
import { Recorder } from "./recorder.js";
import { tabStore } from "./tab.js";

const drafts = tabStore("drafts", {});

function setText(thread, text) {
  drafts.set(({ [thread]: _, ...others }) => (text ? { ...others, [thread]: text } : others));
}

/** Puts words in the box for the user to change or send. A link must never be able to send a message. */
export function draft(thread, text) {
  setText(thread, text);
  document.querySelector(".composer textarea")?.focus();
}

export function Composer({ thread, options, running, onSend }) {
  const text = useStore(drafts)[thread] ?? "";
  const [box, picker, { files, add, remove, take }] = [useRef(), useRef(), useFiles(options)];
  const [recording, setRecording] = useState(false);
  const excess = [...text].length - (options?.characters ?? Infinity);
  const isEmpty = !text.trim() && !files.length;

  useEffect(() => {
    if (!box.current) return;
    box.current.style.height = "auto";
    box.current.style.height = `${box.current.scrollHeight}px`;
  }, [text, recording]);
  // On a phone that would bring up the keyboard over what the user came to read.
  useEffect(() => void (matchMedia("(pointer: fine)").matches && setTimeout(() => box.current?.focus())), [recording]);

  // The box is emptied before anything is awaited, so a second tap finds nothing to send.
  function submit(event) {
    event.preventDefault();
    const message = { text: (drafts.value[thread] ?? "").trim(), files: excess > 0 ? [] : take() };
    if (excess > 0 || (!message.text && !message.files.length)) return;
    setText(thread, "");
    onSend(message);
  }

  function onkeydown(event) {
    // Safari has ended the composition by the time of the Enter that ends it, but still gives that key the code 229.
    const isComposing = event.isComposing || event.keyCode === 229;
    if (event.key === "Enter" && !event.shiftKey && !isComposing) submit(event);
  }

  function onpaste({ clipboardData }) {
    // A spreadsheet puts a picture of the copied cells beside their text.
    if (!clipboardData.types.includes("text/plain") || !clipboardData.types.includes("text/html")) add(clipboardData.files);
  }

  function onpick({ target }) {
    add(target.files);
    target.value = "";
  }

  async function onRecorded(sound) {
    setRecording(false);
    if (sound) onSend({ files: [await encoded(sound, t("chat.voice_message"))] });
  }

  const keepFocus = (event) => event.preventDefault();
  const last =
    isEmpty && running
      ? h(Button, { key: "stop", icon: "stop", class: "composer-stop", label: t("chat.stop"), onclick: () => stop(running) })
      : h(Button, { key: "send", kind: "primary", icon: "send", type: "submit", label: t("chat.send"), disabled: isEmpty || excess > 0, onmousedown: keepFocus });
  const writing = [
    h(Button, { kind: "quiet", icon: "attach", label: t("chat.attach"), onclick: () => picker.current.click() }),
    h("textarea", {
      ref: box,
      rows: 1,
      value: text,
      enterkeyhint: "send",
      placeholder: t("chat.placeholder"),
      "aria-label": t("chat.message"),
      oninput: (event) => setText(thread, event.target.value),
      onkeydown,
      onpaste,
    }),
    isEmpty && h(KnowledgeButton, { options }),
    isEmpty && options?.voice && h(Button, { kind: "quiet", icon: "microphone", label: t("chat.record"), onclick: () => setRecording(true) }),
    last,
  ];
  return h(
    "form.composer",
    { onsubmit: submit },
    h(".composer-box", h(Attached, { files, onRemove: remove }), h(".composer-line", recording ? h(Recorder, { onEnd: onRecorded }) : writing)),
    excess > 0 && h("p.field-note.error", { role: "alert" }, t("chat.too_long", { count: excess })),
    h("input", { ref: picker, type: "file", multiple: true, hidden: true, onchange: onpick }),
    h(DropZone, { onDrop: add }),
  );
}
