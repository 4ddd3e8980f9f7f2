// What a component keeps between drawings. A component must call the same hooks in the same order each time.

import { afterDrawing, drawing, redraw } from "./dom.js";

function nextHook() {
  return (drawing.hooks[drawing.hooksUsed++] ??= {});
}

function isOutdated(hook, inputs) {
  const same = inputs && hook.inputs?.length === inputs.length && inputs.every((x, n) => Object.is(x, hook.inputs[n]));
  hook.inputs = inputs;
  return !same;
}

/** A value and its setter, which takes the new value or a function of the old one. */
export function useState(initial) {
  const part = drawing;
  const hook = nextHook();
  if (!hook.set) {
    hook.value = typeof initial === "function" ? initial() : initial;
    hook.set = (next) => {
      const value = typeof next === "function" ? next(hook.value) : next;
      if (Object.is(value, hook.value)) return;
      hook.value = value;
      redraw(part);
    };
  }
  return [hook.value, hook.set];
}

/** Runs once the document is up to date, and again when an input changes. It may return a function that cleans up. */
export function useEffect(effect, inputs) {
  const part = drawing;
  const hook = nextHook();
  if (!isOutdated(hook, inputs)) return;
  afterDrawing(() => {
    if (part.gone) return;
    hook.cleanUp?.();
    const result = effect();
    hook.cleanUp = typeof result === "function" ? result : null;
  });
}

export function useMemo(compute, inputs) {
  const hook = nextHook();
  if (isOutdated(hook, inputs)) hook.value = compute();
  return hook.value;
}

/** A box whose `current` is kept. As an element's `ref` it holds the element. */
export function useRef(initial = null) {
  return useMemo(() => ({ current: initial }), []);
}

let ids = 0;

export function useId() {
  return useMemo(() => `id-${++ids}`, []);
}

/** Listens to the window, the document or another target while the component is shown. */
export function useEvent(target, type, handler) {
  const latest = useRef();
  latest.current = handler;
  useEffect(() => {
    const listener = (event) => latest.current(event);
    target.addEventListener(type, listener);
    return () => target.removeEventListener(type, listener);
  }, [target, type]);
}

/** The value once it has stopped changing, such as a search that is being typed. */
export function useSettled(value, milliseconds = 250) {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(setSettled, milliseconds, value);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}

/** Whether the window is this many rem wide. At 56 there is room for the sidebar, as in the style sheets. */
export function useWide(rem = 56) {
  const query = useMemo(() => matchMedia(`(min-width: ${rem}rem)`), []);
  const [wide, setWide] = useState(query.matches);
  useEvent(query, "change", () => setWide(query.matches));
  return wide;
}
