import { type ComponentType, createElement, useEffect, useState } from "react";
import { Failure } from "../../protocol/failure.ts";
import { text } from "./strings.ts";

const preloads: (() => Promise<unknown>)[] = [];

/** Draws nothing until its code has arrived. Not `lazy`, because React holds back whatever has suspended for 300 ms. */
function screen<Props extends object>(load: () => Promise<ComponentType<Props>>): ComponentType<Props> {
  let arrived: ComponentType<Props> | undefined;
  let loading: Promise<ComponentType<Props>> | undefined;
  async function preload(): Promise<ComponentType<Props>> {
    // It is tried once. The browser remembers a script that failed, and a second try would go without failed styles.
    loading ??= load();
    arrived = await loading;
    return arrived;
  }
  preloads.push(preload);

  return function Screen(props) {
    const [{ component, error }, setState] = useState<{ component?: ComponentType<Props>; error?: unknown }>({
      component: arrived,
    });
    useEffect(() => {
      if (!component)
        preload().then(
          (component) => setState({ component }),
          (error: unknown) => setState({ error }),
        );
    }, [component]);
    if (error) throw new Failure("unavailable", text.notLoaded, { cause: error });
    return component ? createElement(component, props) : null;
  };
}

/** One that fails to load says so when it is opened. */
export async function preloadScreens(): Promise<void> {
  await Promise.allSettled(preloads.map((preload) => preload()));
}

// Screens that the first paint does not wait for.
export const LedgerView = screen(async () => (await import("../ledger/LedgerView.tsx")).LedgerView);
export const ChangesView = screen(async () => (await import("../changes/ChangesView.tsx")).ChangesView);
export const ExplainPane = screen(async () => (await import("../explain/ExplainPane.tsx")).ExplainPane);
export const FirstRun = screen(async () => (await import("../first-run/FirstRun.tsx")).FirstRun);
export const SettingsDialog = screen(async () => (await import("../settings/SettingsDialog.tsx")).SettingsDialog);
export const GoalsScreen = screen(async () => (await import("../goals/GoalsScreen.tsx")).GoalsScreen);
export const NeedsScreen = screen(async () => (await import("../needs/NeedsScreen.tsx")).NeedsScreen);
export const GoalDialogs = screen(async () => (await import("../goals/forms/GoalDialogs.tsx")).GoalDialogs);
