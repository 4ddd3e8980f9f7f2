// A forecast, one line a day. The server words it, in the user's language and units.

import { h, Icon } from "../kit.js";

const CLOUD = "M7.5 15a4 4 0 0 1-.6-7.95 5.3 5.3 0 0 1 10.3-.5A4.25 4.25 0 0 1 16.5 15";
const RAIN = `${CLOUD}zM8.5 18l-1 2.5M12.5 18l-1 2.5M16.5 18l-1 2.5`;
const SKIES = {
  clear: { name: "sun" },
  partly_cloudy: { name: "cloud" },
  overcast: { name: "cloud" },
  fog: { path: `${CLOUD}zM5 18h14M8 21h8` },
  snow: { path: `${CLOUD}zM8 18.5v.1M12 18.5v.1M16 18.5v.1M10 21.5v.1M14 21.5v.1` },
  thunderstorm: { path: `${CLOUD}M13 11.5l-3 5h4l-3 5` },
};

export default function WeatherCard({ data: { place, now, verdict, days, credit } }) {
  return h(
    ".weather",
    h(".weather-top", h("p.card-headline", verdict ?? place), now && h("p.weather-now", now)),
    verdict && h("p.muted.small", place),
    h("ul", days.map((day) => h(Day, { key: day.when, day }))),
    h("a.muted.small", { href: "https://open-meteo.com/", target: "_blank", rel: "noopener noreferrer" }, credit),
  );
}

function Day({ day }) {
  return h(
    "li.weather-day",
    { class: day.kind === "clear" && "weather-clear" },
    h(Icon, SKIES[day.kind] ?? { path: RAIN }),
    h("span", day.when),
    h("strong", day.temperature),
    h("span.muted.small", [day.sky, day.chance, day.wind].filter(Boolean).join(" · ")),
  );
}
