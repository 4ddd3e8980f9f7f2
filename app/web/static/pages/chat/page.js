// /chat/<thread>. Without a thread it opens the conversation that was used last.

import { ZoneNotice } from "../../forms/zone.js";
import { Button, h, loaded, navigate, openSheet, queryString, t, useEffect, useLoad, useTitle, useWide } from "../../kit.js";
import { addressOf, Conversations, nameOf, newThread, showActions } from "./conversations.js";
import { tabStore } from "./tab.js";
import { Thread } from "./thread.js";

const lastOpened = tabStore("thread", null);

export default function Chat({ parts, query }) {
  const [thread] = parts;
  const wide = useWide(70);
  useTitle(t("shell.pages.chat"));
  useEffect(() => thread && lastOpened.set(thread), [thread]);
  const start = h(Button, { kind: "quiet", icon: "compose", label: t("chat.new"), onclick: () => navigate(addressOf(newThread())) });

  return h(
    ".chat",
    wide &&
      h(
        "aside.chat-side",
        { "aria-label": t("chat.conversations") },
        h(".chat-bar", h("h2.grow", t("chat.conversations")), start),
        h(Conversations, { thread }),
      ),
    thread
      ? h(".chat-main", { key: thread }, h(Bar, { thread, wide }, start), h(ZoneNotice), h(Thread, { thread, say: query.say }))
      : h(Latest, { query }),
  );
}

function Latest({ query }) {
  const found = useLoad(lastOpened.value ? null : "/conversations", { limit: 1 });
  const thread = lastOpened.value ?? (found.data && (found.data.items[0]?.thread ?? newThread()));
  useEffect(() => thread && navigate(addressOf(thread) + queryString(query), { replace: true }), [Boolean(thread)]);
  return h(".page", loaded(found, () => null));
}

function Bar({ thread, wide, children }) {
  const { data } = useLoad("/conversations", { thread });
  const conversation = data?.items[0];
  const showList = () => {
    openSheet({ title: t("chat.conversations") }, (close) => h(Conversations, { thread, onOpen: close }));
  };
  return h(
    "header.chat-bar",
    !wide && h(Button, { kind: "quiet", icon: "list", label: t("chat.conversations"), onclick: showList }),
    h("h1.grow.truncate", data ? nameOf(conversation) : h("span.unseen", t("shell.pages.chat"))),
    conversation && h(Button, { kind: "quiet", icon: "more", label: t("chat.manage"), onclick: () => showActions(conversation) }),
    !wide && children,
  );
}
