import type { ReactNode } from "react";
import type { SettingsView } from "../../protocol/index.ts";
import { Button } from "../kit/Button.tsx";
import { Problem } from "../kit/Problem.tsx";
import { invalidate } from "../query/cache.ts";
import { useEngineQuery } from "../query/hooks.ts";
import { text } from "./strings.ts";

/** Renders what needs `config.json`, or says why that file cannot be read. */
export function WithSettings({ children }: { children(view: SettingsView): ReactNode }): ReactNode {
  const { data: view, failure } = useEngineQuery("settings/get", {});
  const retry = <Button onClick={() => invalidate("settings/get")}>{text.tryAgain}</Button>;
  if (failure) return <Problem failure={failure} action={retry} />;
  return view && children(view);
}
