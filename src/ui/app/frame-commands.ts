import type { SessionSummary } from "../../protocol/index.ts";
import { newGoal } from "../goals/actions.ts";
import { language } from "../i18n/language.ts";
import { getList, useList } from "../query/hooks.ts";
import { newSession, openFolder } from "../session/actions.ts";
import { useHalted } from "../session/halted.ts";
import { useCommand } from "./commands.ts";
import { focusNextPane } from "./focus.ts";
import { dialog, showConversation, showGoals, showNeeds, showSession, view } from "./navigation.ts";
import { prefer, preferences } from "./preferences.ts";

function showNext(ids: string[], current: string | undefined): void {
  const next = ids[(ids.indexOf(current ?? "") + 1) % ids.length];
  if (next) showSession(next);
}

function toggleGoals(): void {
  const shown = view.get();
  if (shown.kind === "goals" && !shown.goal) showConversation();
  else showGoals();
}

function toggleTheme(): void {
  const { theme } = preferences.get();
  const dark = theme === "system" ? matchMedia("(prefers-color-scheme: dark)").matches : theme === "dark";
  prefer({ theme: dark ? "light" : "dark" });
}

/** The commands that do not depend on which view is shown. */
export function useFrameCommands(session: SessionSummary | undefined): void {
  const waiting = useList("need/list");
  const needing = [...new Set([...waiting.map((need) => need.session), ...useHalted().map(({ id }) => id)])];
  // A goal's gate may belong to no session, so gates are answered in the "Needs you" list.
  const nextNeed = waiting.some(({ gate }) => gate) ? showNeeds : () => showNext(needing, session?.id);

  useCommand("new_session", () => {
    const workspace = session?.workspace ?? getList("workspace/list").at(-1)?.path;
    void (workspace ? newSession(workspace) : openFolder());
  });
  useCommand("open_folder", openFolder);
  useCommand("next_session", () =>
    showNext(
      getList("session/list").map(({ id }) => id),
      session?.id,
    ),
  );
  useCommand("next_need", needing.length > 0 ? nextNeed : undefined);
  useCommand("needs", showNeeds);
  useCommand("goals", toggleGoals);
  useCommand("new_goal", () => newGoal());
  useCommand("next_pane", focusNextPane);
  useCommand("toggle_theme", toggleTheme);
  useCommand("toggle_language", () => prefer({ language: language.get() === "zh" ? "en" : "zh" }));
  useCommand("palette", () => dialog.set("palette"));
  useCommand("keys", () => dialog.set("keys"));
}
