// The sections of Settings, in order. Each is the default export of pages/settings/<name>.js, and is at /settings/<name>.
// `words` names the words that hold its "title" and a line "about" it.

export const GROUPS = [
  [
    { name: "profile", icon: "user", words: "settings.profile" },
    { name: "routines", icon: "today", words: "settings.routines" },
    { name: "channels", icon: "chat", words: "channels" },
    { name: "notifications", icon: "bell", words: "live.push" },
    { name: "destinations", icon: "send", words: "settings.destinations" },
    { name: "skills", icon: "sparkle", words: "skills" },
    { name: "mcp", icon: "plug", words: "mcp" },
  ],
  [
    { name: "devices", icon: "phone", words: "settings.devices" },
    { name: "password", icon: "lock", words: "settings.password" },
    { name: "tokens", icon: "key", words: "settings.tokens" },
    { name: "data", icon: "download", words: "settings.data" },
  ],
];
