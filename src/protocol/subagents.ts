/** The most batches of tool calls that each type may make. */
export const SUBAGENT_ROUNDS = { explore: 8, worker: 16 } as const;

/** What a subagent was sent to do: `subagent.json` in its folder under `threads/`. */
export type Dispatch = {
  id: string;
  /** The parent's call. */
  call_id: string;
  at: number;
  type: keyof typeof SUBAGENT_ROUNDS;
  delivery: "joined" | "deferred";
  task: string;
  /** Relative to the workspace, with links resolved. */
  output_dir?: string;
};

/** `suspended` was cut short by a crash or by quitting, and will resume. */
export type SubagentState = "running" | "suspended" | "completed" | "stopped" | "out_of_rounds" | "failed";

export type Subagent = Dispatch & { state: SubagentState; rounds_left: number };
