import { lazy } from "react";

// Screens that load on first use.
export const LedgerView = lazy(async () => ({ default: (await import("../ledger/LedgerView.tsx")).LedgerView }));
export const ChangesView = lazy(async () => ({ default: (await import("../changes/ChangesView.tsx")).ChangesView }));
export const ExplainPane = lazy(async () => ({ default: (await import("../explain/ExplainPane.tsx")).ExplainPane }));
export const FirstRun = lazy(async () => ({ default: (await import("../first-run/FirstRun.tsx")).FirstRun }));
export const SettingsDialog = lazy(async () => ({
  default: (await import("../settings/SettingsDialog.tsx")).SettingsDialog,
}));
export const GoalsScreen = lazy(async () => ({ default: (await import("../goals/GoalsScreen.tsx")).GoalsScreen }));
export const NeedsScreen = lazy(async () => ({ default: (await import("../needs/NeedsScreen.tsx")).NeedsScreen }));
export const GoalDialogs = lazy(async () => ({
  default: (await import("../goals/forms/GoalDialogs.tsx")).GoalDialogs,
}));
