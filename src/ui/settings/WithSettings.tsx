import type { ReactNode } from "react";
import type { SettingsView } from "../../protocol/methods/settings.ts";
import { loadSettings, settings, settingsFailure } from "../app/directory.ts";
import { Button } from "../kit/Button.tsx";
import { Problem } from "../kit/Problem.tsx";
import { useStore } from "../store.ts";
import { text } from "./strings.ts";

/** Renders what needs `config.json`, or says why that file cannot be read. */
export function WithSettings({ children }: { children(view: SettingsView): ReactNode }): ReactNode {
  const view = useStore(settings);
  const failure = useStore(settingsFailure);
  if (failure) return <Problem failure={failure} action={<Button onClick={loadSettings}>{text.tryAgain}</Button>} />;
  return view && children(view);
}
