import type { InputOf, Preferences } from "../../protocol/index.ts";
import { languageOf } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { language } from "../i18n/language.ts";
import { keepLoaded } from "../query/cache.ts";
import { createStore } from "../store.ts";
import { attempt } from "./toasts.ts";

export const preferences = createStore<Preferences>({ language: "system", theme: "system", session: null, layout: {} });

preferences.subscribe(() => {
  const chosen = preferences.get();
  language.set(languageOf(chosen.language, navigator.language));
  document.documentElement.lang = language.get();
  document.documentElement.dataset.theme = chosen.theme;
});

/** Language and theme then follow changes made in other windows. Each window keeps its own session and layout. */
export async function loadPreferences(): Promise<void> {
  const saved = await keepLoaded("preferences/get", {}, ({ language, theme }) =>
    preferences.update((now) => ({ ...now, language, theme })),
  );
  if (!saved) return;
  preferences.set(saved);
  if (saved.locale !== navigator.language) prefer({ locale: navigator.language });
}

/** Takes effect at once, and is then saved. */
export function prefer(change: InputOf<"preferences/set">): void {
  preferences.update((now) => ({ ...now, ...change, layout: { ...now.layout, ...change.layout } }));
  void attempt(api["preferences/set"](change));
}
