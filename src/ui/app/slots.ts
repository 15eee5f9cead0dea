import { type ComponentType, createElement, lazy, useState } from "react";

const preloads: (() => Promise<void>)[] = [];

/** React holds back whatever has suspended for 300 ms, so a screen that has arrived goes around `lazy`. */
function screen<Props extends object>(load: () => Promise<ComponentType<Props>>): ComponentType<Props> {
  let best: ComponentType<Props> = lazy(async () => ({ default: await load() }));
  preloads.push(async () => {
    best = await load();
  });
  return function Screen(props) {
    const [chosen] = useState(() => best);
    return createElement(chosen, props);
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
