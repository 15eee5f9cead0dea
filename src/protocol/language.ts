import type { Preferences } from "./methods/app.ts";

export type Language = "en" | "zh";

/** `locale` is the system's, such as `zh-CN`. */
export function languageOf(preference: Preferences["language"], locale: string): Language {
  if (preference !== "system") return preference;
  return locale.startsWith("zh") ? "zh" : "en";
}
