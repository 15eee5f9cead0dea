import type { AttachedNews } from "./attached.ts";
import type { CapabilityNews } from "./capabilities.ts";
import type { ConnectorNews } from "./connectors.ts";
import type { FailureReport } from "./failure.ts";
import type { GoalNews } from "./goals.ts";
import type { LiveEvent } from "./live.ts";
import type { Preferences } from "./methods/app.ts";
import type { Explanation } from "./methods/explain.ts";
import type { SessionSummary } from "./methods/sessions.ts";
import type { SettingsView } from "./methods/settings.ts";
import type { Need } from "./methods/turns.ts";
import type { Workspace } from "./methods/workspaces.ts";
import type { Message, Trace } from "./records.ts";
import type { InstallProgress } from "./runtimes.ts";
import type { Worded } from "./text.ts";

/** What happens inside one session. */
export type SessionNews =
  | LiveEvent
  | { type: "message"; message: Message }
  /** Every trace record. The transcript wants `done` and `permission`. */
  | { type: "trace"; trace: Trace }
  /** A message in a subagent's own conversation. */
  | { type: "thread"; thread: string; message: Message }
  | ({ type: "warning" } & Worded)
  /** A turn could not start, or could not be recorded. Its input is still queued. */
  | { type: "failure"; failure: FailureReport }
  /** The session has gone idle, and not by Stop. A goal's attempt sends none, since its check decides the result. */
  | { type: "work_ended"; outcome: "completed" | "halted" }
  /** A turn's checkpoints are complete, or an undo has run. */
  | { type: "files_changed" }
  /** Another process wrote to it: open it again. */
  | { type: "outdated" }
  /** New, or changed. */
  | { type: "explanation"; explanation: Explanation };

export type News =
  | ({ session: string } & SessionNews)
  /** New, or changed. */
  | { type: "session"; summary: SessionSummary }
  /** Deleted, or its workspace left the list. If that was renamed, `moved_to` is the session's new id. */
  | { type: "session_removed"; session: string; moved_to?: string }
  | { type: "workspaces"; workspaces: Workspace[] }
  | GoalNews
  | ({ type: "install_progress" } & InstallProgress)
  | ConnectorNews
  | AttachedNews
  | CapabilityNews
  | { type: "need"; need: Need }
  | { type: "need_settled"; id: string }
  | { type: "settings"; settings: SettingsView }
  | { type: "draft"; key: string; text: string }
  | { type: "preferences"; preferences: Preferences };

/** `seq` grows by one with each event. */
export type EngineEvent = News & { seq: number };

/** What a native menu can ask of the page. */
export type MenuCommand =
  | "new_session"
  | "open_folder"
  | "settings"
  | "find"
  | "palette"
  | "toggle_sidebar"
  | "toggle_pane"
  | "changes"
  | "ledger"
  | "goals"
  | "next_need";

/** Every event that a page receives. */
export type ClientEvent =
  | EngineEvent
  /** Events may have been missed before `restored`: load the lists and open the session again. */
  | { type: "connection"; state: "lost" | "restored" }
  | { type: "menu"; command: MenuCommand }
  /** The person clicked a notification. */
  | { type: "show"; subject: Subject };

/** What a notification is about, and where a click on it leads. */
export type Subject = { session: string } | { goal: string };
