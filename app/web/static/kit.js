// Everything that a page is built with, in one import.

export { api, ApiError, newId, online } from "./core/api.js";
export { h } from "./core/dom.js";
export * as format from "./core/format.js";
export { useEffect, useEvent, useMemo, useRef, useSettled, useState, useWide } from "./core/hooks.js";
export { changed, useLoad, usePaged } from "./core/load.js";
export { navigate, queryString, route, setQuery } from "./core/router.js";
export { refreshUser, user } from "./core/session.js";
export { preference, store, useStore } from "./core/store.js";
export { theme } from "./core/theme.js";
export { hasWords, locale, t } from "./core/words.js";
export { Button, CopyButton } from "./ui/button.js";
export { Field, Form, Search, Segmented, Switch } from "./ui/form.js";
export { Icon, Mark } from "./ui/icon.js";
export { Badge, Item, List, Meter, Page, Section, Stat, Tabs, useTitle } from "./ui/layout.js";
export { Markdown } from "./ui/markdown.js";
export { confirm, openSheet } from "./ui/sheet.js";
export { Empty, Failed, loaded, Loading, More, Notice } from "./ui/states.js";
export { Table } from "./ui/table.js";
export { messageOf, toast, toastError } from "./ui/toast.js";
