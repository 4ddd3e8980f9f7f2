// Putting props on an element. Nothing here reads a string as HTML.

const STATES = ["value", "checked", "indeterminate"];
const NOT_ATTRIBUTES = new Set(["children", "ref", ...STATES]);
const SPELLED_OUT = /^(aria-|draggable$|spellcheck$)/;

export function setAttributes(element, before, after) {
  for (const name of Object.keys({ ...before, ...after })) {
    if (before[name] === after[name] || NOT_ATTRIBUTES.has(name)) continue;
    if (name.startsWith("on")) listen(element, name.slice(2).toLowerCase(), after[name]);
    else if (name === "style") setStyle(element, before.style, after.style);
    else setAttribute(element, name, after[name]);
  }
  // Last, since a value must fit the type and limits. Only a changed prop is written, so typed text is left alone.
  for (const name of STATES) {
    const value = name === "value" ? (after.value ?? "") : Boolean(after[name]);
    const differs = String(element[name]) !== String(value) || element.localName === "option";
    if (before[name] !== after[name] && differs) element[name] = value;
  }
  if (after.ref) after.ref.current = element;
}

function setAttribute(element, name, value) {
  const isFlag = typeof value === "boolean" && !SPELLED_OUT.test(name);
  if (value == null || (isFlag && !value)) element.removeAttribute(name);
  else element.setAttribute(name, isFlag ? "" : value);
}

// The content security policy refuses a style attribute, but allows this.
function setStyle(element, before, after) {
  for (const name of Object.keys({ ...before, ...after })) {
    const property = name.startsWith("--") ? name : name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
    element.style.setProperty(property, after?.[name] ?? null);
  }
}

const handlers = new WeakMap();

function listen(element, type, handler) {
  handlers.set(element, { ...handlers.get(element), [type]: handler });
  element.addEventListener(type, dispatch);
}

function dispatch(event) {
  const handler = handlers.get(this)[event.type];
  if (handler) handler(event);
}
