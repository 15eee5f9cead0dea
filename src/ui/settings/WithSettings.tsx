import type { ReactNode } from "react";
import { reportOf } from "../../protocol/failure.ts";
import type { SettingsView } from "../../protocol/methods/settings.ts";
import { api } from "../api.ts";
import { settings, settingsFailure } from "../app/directory.ts";
import { Button } from "../kit/Button.tsx";
import { Problem } from "../kit/Problem.tsx";
import { useStore } from "../store.ts";
import { text } from "./strings.ts";

async function readAgain(): Promise<void> {
  try {
    settings.set(await api["settings/get"]({}));
    settingsFailure.set(undefined);
  } catch (error) {
    settingsFailure.set(reportOf(error));
  }
}

/** Renders what needs `config.json`, or says why that file cannot be read. */
export function WithSettings({ children }: { children(view: SettingsView): ReactNode }): ReactNode {
  const view = useStore(settings);
  const failure = useStore(settingsFailure);
  if (failure) return <Problem failure={failure} action={<Button onClick={readAgain}>{text.tryAgain}</Button>} />;
  return view && children(view);
}
