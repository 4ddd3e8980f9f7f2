// A component whose module is fetched when it is first drawn.

import { online } from "../core/api.js";
import { h } from "../core/dom.js";
import { useEffect, useState } from "../core/hooks.js";
import { t } from "../core/words.js";
import { Failed, Loading } from "../ui/states.js";
import { reloadIfOutdated } from "./connection.js";

const components = new Map();

/** `module` is a path from the top of the static folder. The other props go to its default export. */
export function Lazy({ module, unseen, ...props }) {
  const [state, setState] = useState("loading");
  useEffect(async () => {
    if (components.has(module)) return;
    try {
      components.set(module, (await import(`../${module}`)).default);
      setState("loaded");
    } catch (error) {
      const outdated = await reloadIfOutdated();
      if (outdated) return;
      if (outdated === null) online.set(false);
      else reportError(error);
      setState("failed");
    }
  }, [module]);
  // A browser remembers that an import failed, so only a reload can try it again. What is unseen may be beside a form.
  useEffect(() => {
    if (state === "failed" && !unseen) return online.watch((reached) => reached && location.reload());
  }, [state]);

  if (components.has(module)) return h(components.get(module), props);
  const failed = h(Failed, { error: { status: 0, message: t("common.errors.unreachable") }, retry: () => location.reload() });
  return !unseen && h(".page", state === "failed" ? failed : h(Loading));
}
