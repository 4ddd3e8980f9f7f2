// Data for a component. It is loaded again after a write, a change made elsewhere, or a time away.

import { api, ApiError, online, writes } from "./api.js";
import { useEffect, useRef, useState } from "./hooks.js";
import { queryString } from "./router.js";
import { store } from "./store.js";

const changes = store(0);
let timer = null;

/** Says that the user's data may have changed. A burst of calls causes one reload. */
export function changed() {
  timer ??= setTimeout(() => {
    timer = null;
    changes.set((count) => count + 1);
  }, 40);
}

writes.watch(changed);
online.watch((reached) => reached && changed());
document.addEventListener("visibilitychange", () => document.hidden || changed());

export function useChanges(handler) {
  const latest = useRef();
  latest.current = handler;
  useEffect(() => changes.watch(() => latest.current()), []);
}

/**
 * {data, error, loading, reload} for a GET. A null path loads nothing. While a new query loads, the last one's data
 * stays; another path starts empty. With `live: false` changes do not reload it.
 */
export function useLoad(path, query, { live = true } = {}) {
  return useFetched(path, query, live, () => api.get(path, query));
}

/** The same for a paged list: `data` is the items so far, `first` the first page's whole body, and `more` a function or null. */
export function usePaged(path, query, { live = true } = {}) {
  const depth = useRef();
  const key = path + queryString(query);
  if (depth.current?.key !== key) depth.current = { key, pages: 1 };

  const { data: pages, ...state } = useFetched(path, query, live, async (had = []) => {
    const all = [...had];
    while (all.length < depth.current.pages && (!all.length || all.at(-1).next_cursor)) {
      all.push(await api.get(path, { ...query, cursor: all.at(-1)?.next_cursor }));
    }
    return all;
  });

  function more() {
    depth.current.pages = pages.length + 1;
    return state.reload(state.loading ? [] : pages);
  }
  const data = pages?.flatMap((page) => page.items);
  return { ...state, reload: () => state.reload(), data, first: pages?.[0], more: pages?.at(-1).next_cursor ? more : null };
}

function useFetched(path, query, live, load) {
  const [state, setState] = useState({});
  const turn = useRef(0);
  const key = path && path + queryString(query);

  async function reload(had) {
    const mine = ++turn.current;
    if (!path) return;
    try {
      const data = await load(had);
      if (mine === turn.current) setState({ path, key, data });
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      // What is on the screen outlives a lost connection, but not its row's deletion or a new query.
      const keeps = (old) => old.key === key && error.status !== 404;
      if (mine === turn.current) setState((old) => ({ path, key, error, data: keeps(old) ? old.data : undefined }));
    }
  }

  useEffect(() => void reload(), [key]);
  useChanges(() => (live || state.error) && reload());
  const { data, error } = state.path === path ? state : {};
  return { data, error, loading: Boolean(path) && state.key !== key, reload };
}
