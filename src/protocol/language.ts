export type Language = "en" | "zh";

/** `locale` is the system's, such as `zh-CN`. */
export function languageOf(preference: Language | "system", locale: string): Language {
  if (preference !== "system") return preference;
  return locale.startsWith("zh") ? "zh" : "en";
}
