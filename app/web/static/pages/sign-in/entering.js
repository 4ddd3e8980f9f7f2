import { api, h, navigate, refreshUser, route, useTitle } from "../../kit.js";

/** Signs in, and goes on to the page that was asked for. It is not sent again, since a link works only once. */
export async function enter(path, body) {
  await api.post(path, body, { retry: false, quiet: true });
  const isStandingIn = route.value.page !== "sign-in";
  await refreshUser();
  if (!isStandingIn) navigate("/", { replace: true });
}

export function Card({ title, text, children }) {
  useTitle(title);
  return h(".panel.stack", h("h1", title), text && h("p.muted", text), children);
}
