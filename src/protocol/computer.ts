import * as z from "zod";

/** The extension that comes with Longhaul, and the capability that it provides. */
export const COMPUTER = "computer";
export const CONTENT_OPS = "content-ops";

/** Refusals in a row that end a draft. */
export const MAX_RETRIES = 3;

export const draftScope = z.strictObject({
  application: z.string().min(1).max(500),
  /** Its whole title, by which it is first found. */
  window: z.string().min(1).max(2000),
  /** The limits of one attempt. */
  actions: z.int().min(1).max(500).default(50),
  minutes: z.number().positive().max(120).default(10),
});

export type DraftScope = z.infer<typeof draftScope>;
export type Target = Pick<DraftScope, "application" | "window">;

/** An attached host chooses its own model, so only the runtime is known. */
export type Destination = { agent: string; runtime: string; model?: string; host?: string };

export type Readiness = "ready" | "no_window" | "ambiguous" | "locked";

/** All that the person is shown before they allow a goal to draft. Their yes names `consent`, its digest. */
export type DraftTerms = DraftScope & {
  objective: string;
  destinations: Destination[];
  readiness: Readiness;
  /** False where the desktop has no screen saver that says whether it is locked. */
  sees_lock: boolean;
  consent: string;
};

export type StopReason = "completed" | "stopped_at_gate" | "blocked_by_unknown_modal" | "failed";

/** Why a draft stopped and waits for the person. */
export type Handover =
  | "taken_over"
  | "locked"
  | "dialog"
  | "busy"
  | "actions"
  | "minutes"
  | "retries"
  | "disconnected"
  | "closed"
  | "elsewhere"
  | "lost";

export type DraftFacts = {
  stop_reason: StopReason;
  actions: number;
  screen_reached: boolean;
  /** At the end, each field that was set read back as it had been left. */
  draft_present: boolean;
};

/** A draft in progress. `session` is the agent's conversation. */
export type DraftView = {
  goal: string;
  agent: string;
  session?: string;
  application: string;
  actions: number;
  limit: number;
};
