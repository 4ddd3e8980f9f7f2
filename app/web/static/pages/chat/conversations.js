// The list of conversations, and renaming and deleting one.

import { write } from "../../forms/writing.js";
import {
  api, Button, Empty, Field, Form, format, h, loaded, More, navigate, newId, openSheet, route, Search, t, usePaged,
  useSettled, useState,
} from "../../kit.js";

export function addressOf(thread) {
  return `/chat/${encodeURIComponent(thread)}`;
}

/** Shaped like a UUID, since a LangGraph server takes no other name for a thread. */
export function newThread() {
  return newId().replace(/(.{8})(.{4}).(.{3}).(.{3})/, "$1-$2-4$3-8$4-");
}

/** One that began with a file is named after it. */
export function nameOf(conversation) {
  return conversation?.title.replaceAll("📎 ", "") || t("chat.new");
}

export function Conversations({ thread, onOpen }) {
  const [typed, setTyped] = useState("");
  const q = useSettled(typed.trim());
  const found = usePaged("/conversations", { q, limit: 30 });
  const row = (each) => h(Row, { key: each.id, conversation: each, current: each.thread === thread, q, onOpen });
  const none = q
    ? h(Empty, { icon: "search", title: t("chat.none_found"), text: t("chat.none_found_hint") })
    : h("p.conversations-none.muted.small", t("chat.none_yet"));
  return h(
    ".conversations",
    h(Search, { label: t("chat.search"), maxlength: 200, onInput: setTyped }),
    loaded(found, (items) => h(".conversations-list", items.length ? h("ul", items.map(row)) : none, h(More, { of: found }))),
  );
}

function Row({ conversation, current, q, onOpen }) {
  const { thread, excerpt, used_at } = conversation;
  const name = nameOf(conversation);
  const when = format.dayOf(used_at) === format.today() ? format.time(used_at) : format.date(used_at);
  return h(
    "li.conversation",
    h(
      "a",
      { href: addressOf(thread), "aria-current": current ? "page" : null, onclick: () => onOpen?.() },
      h("span.row", h("span.grow.truncate.conversation-title", marked(name, q)), h("time", { datetime: used_at }, when)),
      h("span.truncate.conversation-excerpt", marked(excerpt, q)),
    ),
    h(Button, { kind: "quiet", small: true, icon: "more", label: t("chat.manage_named", { name }), onclick: () => showActions(conversation) }),
  );
}

function marked(text, words) {
  const start = words ? text.toLowerCase().indexOf(words.toLowerCase()) : -1;
  const end = start + words.length;
  return start < 0 ? text : [text.slice(0, start), h("mark", text.slice(start, end)), text.slice(end)];
}

export function showActions({ id, thread, title }) {
  const path = `/conversations/${id}`;
  openSheet({ title: t("chat.manage") }, (close) => {
    async function remove() {
      await write(api.delete(path));
      close();
      if (route.value.parts[0] === thread) navigate(addressOf(newThread()), { replace: true });
    }
    const rename = (values) => (values.title === title ? close() : api.patch(path, values).then(close));
    return h(
      Form,
      { onSubmit: rename, extra: h(Button, { kind: "danger", icon: "trash", onclick: remove }, t("common.delete")) },
      h(Field, { label: t("chat.title"), name: "title", value: title, required: true, maxlength: 60, hint: t("chat.delete_hint") }),
    );
  });
}
