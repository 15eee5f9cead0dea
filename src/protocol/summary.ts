import type { FileChange, Gap, RepositoryChange } from "./changes.ts";
import type { Reason } from "./policy.ts";
import type { TurnEnd } from "./records.ts";
import type { Cost, Usage } from "./usage.ts";

export type OpenTask = { id: string; text: string };

/** `exit_code` is null if the command timed out or was stopped, and 0 if a pipe hid that its tests failed. */
export type FailedCommand = {
  command: string;
  exit_code: number | null;
  turn_id: string;
  call_id: string;
  /** It ran in the background, and the model never read how it ended. */
  unseen?: true;
};

export type OpenItem =
  /** A call that needed approval while nobody was there. */
  | { kind: "approval"; turn_id: string; call_id: string; target: string; reason: Reason }
  | { kind: "question"; turn_id: string; call_id: string; question: string }
  /** The last turn did not run to its end. */
  | { kind: "unfinished"; turn_id: string; end: TurnEnd };

/** What the records say of one turn, or of several. No model has a hand in it. */
export type Summary = {
  turns: number;
  steps: number;
  ms: number;
  usage: Usage;
  /** With the subagents'. Null unless the price of each model is known. */
  cost: Cost | null;
  files: FileChange[];
  repository?: RepositoryChange[];
  gaps: Gap[];
  /** Those that have not succeeded since. */
  failed_commands: FailedCommand[];
  open_tasks: OpenTask[];
  needs: OpenItem[];
  /** The model's last word is that the tests pass, and their last run failed or is `unseen`. */
  false_claim?: { claim: string; run: FailedCommand };
};
