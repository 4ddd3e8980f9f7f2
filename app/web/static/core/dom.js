// Describing a screen with `h`, and bringing the document in line with the description.
// Elements are changed in place, so focus, scroll positions and typed text outlive an update.

import { setAttributes } from "./attributes.js";

const SVG = "http://www.w3.org/2000/svg";
const TEXT = Symbol("text");
const Group = ({ children }) => children;

/**
 * An element such as "button.primary", or a component, with its props (which may be left out) and children.
 * Strings and numbers are always text. null and booleans are nothing. Give the items of a list a `key`.
 */
export function h(type, ...children) {
  const given = children[0]?.constructor === Object ? children.shift() : {};
  const { key, ...props } = children.length ? { ...given, children } : given;
  if (typeof type !== "string") return new Description(type, props, key);
  const [tag, ...classes] = type.split(".");
  const names = [...classes, props.class].flat().filter(Boolean).join(" ");
  return new Description(tag || "div", { ...props, class: names || null }, key);
}

class Description {
  constructor(type, props, key) {
    Object.assign(this, { type, props, key });
  }
}

/** Draws a description as the only content of an element. */
export function mount(description, element) {
  element.replaceChildren();
  const root = { node: element, children: [], depth: 0 };
  reconcile(root, description);
  arrange(root);
  runEffects();
}

/** The component that is being drawn, for the hooks. */
export let drawing = null;

const stale = new Set();
const effects = [];

export function redraw(part) {
  if (!stale.size) queueMicrotask(flush);
  stale.add(part);
}

export function afterDrawing(effect) {
  effects.push(effect);
}

function flush() {
  const parts = [...stale].sort((a, b) => a.depth - b.depth);
  stale.clear();
  for (const part of parts) part.due = true;
  for (const part of parts) {
    if (!part.due || part.gone) continue;
    draw(part);
    arrange(holderOf(part));
  }
  runEffects();
}

function runEffects() {
  for (const effect of effects.splice(0)) guarded(effect);
}

// One broken component is reported, and leaves the rest of the page working.
function guarded(work) {
  try {
    work();
  } catch (error) {
    reportError(error);
  }
}

function described(child) {
  if (child instanceof Description) return child;
  if (Array.isArray(child)) return new Description(Group, { children: child });
  const nothing = child == null || typeof child === "boolean" || child === "";
  return nothing ? null : new Description(TEXT, { text: String(child) });
}

function reconcile(parent, content) {
  const old = new Map(parent.children.map((part) => [part.slot, part]));
  const children = [];
  const slots = new Set();
  (Array.isArray(content) ? content : [content]).forEach((child, index) => {
    const description = described(child);
    if (!description) return;
    const keyed = `key ${description.key}`;
    const slot = description.key == null || slots.has(keyed) ? index : keyed;
    slots.add(slot);
    let part = old.get(slot);
    if (part?.type === description.type) old.delete(slot);
    else part = create(description.type, parent, slot);
    children.push(part);
    update(part, description.props);
  });
  old.forEach((part) => remove(part));
  parent.children = children;
}

function create(type, parent, slot) {
  const part = { type, parent, slot, depth: parent.depth + 1, props: null, children: [], hooks: [] };
  if (type === TEXT) part.node = document.createTextNode("");
  else if (typeof type === "string") {
    const drawn = type === "svg" || holderOf(part).node.namespaceURI === SVG;
    part.node = drawn ? document.createElementNS(SVG, type) : document.createElement(type);
  }
  return part;
}

function update(part, props) {
  const before = part.props;
  if (before === props) return; // A description kept by useMemo.
  part.props = props;
  if (part.type === TEXT) {
    if (before?.text !== props.text) part.node.data = props.text;
  } else if (part.node) {
    reconcile(part, props.children);
    arrange(part);
    setAttributes(part.node, before ?? {}, props);
  } else draw(part);
}

function draw(part) {
  part.due = false;
  part.hooksUsed = 0;
  guarded(() => {
    drawing = part;
    reconcile(part, part.type(part.props));
  });
}

function remove(part, detached = false) {
  part.gone = true;
  for (const hook of part.hooks) guarded(() => hook.cleanUp?.());
  for (const child of part.children) remove(child, detached || Boolean(part.node));
  if (!detached) part.node?.remove();
}

function holderOf(part) {
  return part.parent.node ? part.parent : holderOf(part.parent);
}

function nodesOf(part) {
  return part.children.flatMap((child) => child.node ?? nodesOf(child));
}

function arrange(holder) {
  let next = holder.node.firstChild;
  for (const node of nodesOf(holder)) {
    // Moving an element takes its focus away, so the others move around the one that has it.
    const stays = node === next || (node.parentNode && node.contains(document.activeElement));
    if (stays) next = node.nextSibling;
    else holder.node.insertBefore(node, next);
  }
}
