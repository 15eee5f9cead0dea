import type { SessionSummary } from "../../protocol/methods/sessions.ts";
import { language } from "../i18n/language.ts";
import { newSession, openFolder } from "../session/actions.ts";
import { useStore } from "../store.ts";
import { useCommand } from "./commands.ts";
import { needs, sessions, workspaces } from "./directory.ts";
import { dialog, showSession } from "./navigation.ts";
import { prefer, preferences } from "./preferences.ts";

function showNext(ids: string[], current: string | undefined): void {
  const next = ids[(ids.indexOf(current ?? "") + 1) % ids.length];
  if (next) showSession(next);
}

/** A waiting card comes first. */
function focusNextPane(): void {
  const panes = [...document.querySelectorAll<HTMLElement>("[data-pane]")];
  const at = panes.findIndex((each) => each.contains(document.activeElement));
  const card = panes.find((each) => each.dataset.pane === "card");
  const next = card && card !== panes[at] ? card : panes[(at + 1) % panes.length];
  (next === card ? card : next?.querySelector<HTMLElement>("textarea, input, button"))?.focus();
}

function toggleTheme(): void {
  const { theme } = preferences.get();
  const dark = theme === "system" ? matchMedia("(prefers-color-scheme: dark)").matches : theme === "dark";
  prefer({ theme: dark ? "light" : "dark" });
}

/** The commands that do not depend on which view is shown. */
export function useFrameCommands(session: SessionSummary | undefined): void {
  const needing = [...new Set(useStore(needs).map((need) => need.session))];

  useCommand("new_session", () => {
    const workspace = session?.workspace ?? workspaces.get().at(-1)?.path;
    void (workspace ? newSession(workspace) : openFolder());
  });
  useCommand("open_folder", openFolder);
  useCommand("next_session", () =>
    showNext(
      sessions.get().map(({ id }) => id),
      session?.id,
    ),
  );
  useCommand("next_need", needing.length > 0 ? () => showNext(needing, session?.id) : undefined);
  useCommand("next_pane", focusNextPane);
  useCommand("toggle_theme", toggleTheme);
  useCommand("toggle_language", () => prefer({ language: language.get() === "zh" ? "en" : "zh" }));
  useCommand("palette", () => dialog.set("palette"));
  useCommand("keys", () => dialog.set("keys"));
}
