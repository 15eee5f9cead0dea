import { lazyScreen } from "./lazy-screen.ts";

// Screens that the first paint does not wait for.
export const LedgerView = lazyScreen(async () => (await import("../ledger/LedgerView.tsx")).LedgerView);
export const ChangesView = lazyScreen(async () => (await import("../changes/ChangesView.tsx")).ChangesView);
export const CopyReview = lazyScreen(async () => (await import("../copy/CopyDialogs.tsx")).CopyReview);
export const NotApplied = lazyScreen(async () => (await import("../copy/CopyDialogs.tsx")).NotApplied);
export const ExplainPane = lazyScreen(async () => (await import("../explain/ExplainPane.tsx")).ExplainPane);
export const FilesPane = lazyScreen(async () => (await import("../files/FilesPane.tsx")).FilesPane);
export const FirstRun = lazyScreen(async () => (await import("../first-run/FirstRun.tsx")).FirstRun);
export const SettingsDialog = lazyScreen(async () => (await import("../settings/SettingsDialog.tsx")).SettingsDialog);
export const GoalsScreen = lazyScreen(async () => (await import("../goals/GoalsScreen.tsx")).GoalsScreen);
export const NeedsScreen = lazyScreen(async () => (await import("../needs/NeedsScreen.tsx")).NeedsScreen);
export const GoalDialogs = lazyScreen(async () => (await import("../goals/forms/GoalDialogs.tsx")).GoalDialogs);
