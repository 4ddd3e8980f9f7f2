import { pause } from "./core/api.js";
import { h, mount } from "./core/dom.js";
import { followLinks } from "./core/router.js";
import { refreshUser } from "./core/session.js";
import { ignoreStrayTaps } from "./core/taps.js";
import "./core/theme.js";
import { browserLanguage, speak } from "./core/words.js";
import { PAGES } from "./pages.js";
import { App } from "./shell/app.js";

ignoreStrayTaps();
followLinks(PAGES);
await speak(browserLanguage());
// Without an answer the app shows that it is offline, and goes on asking.
await Promise.race([refreshUser().catch(() => null), pause(4000)]);
mount(h(App), document.getElementById("app"));

// It is refused without HTTPS and in some private windows. The page works without it.
navigator.serviceWorker?.register("/sw.js").catch(() => null);
