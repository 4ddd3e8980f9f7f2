// Server-sent events from the response to a POST, which EventSource cannot make.

import { ApiError, unreached } from "./api.js";

/** Yields [name, data]. A connection can die without a sign, so `patience` milliseconds of silence count as that. */
export async function* eventsOf(response, patience) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let [unread, timer] = ["", null];
  const silence = () => new Promise((_, reject) => (timer = setTimeout(reject, patience, new ApiError(0))));
  try {
    for (;;) {
      const { value, done } = await Promise.race([reader.read(), silence()]).catch(unreached);
      clearTimeout(timer);
      if (done) return;
      const events = (unread + value).split("\n\n");
      unread = events.pop();
      for (const event of events) {
        const field = (name) => event.split("\n").find((line) => line.startsWith(`${name}: `))?.slice(name.length + 2);
        if (field("data")) yield [field("event"), JSON.parse(field("data"))];
      }
    }
  } finally {
    clearTimeout(timer);
    reader.cancel().catch(() => null);
  }
}
