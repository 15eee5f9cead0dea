import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import type { Message, TurnEnd } from "../../protocol/index.ts";
import { callsOf, type Dispatch, SUBAGENT_ROUNDS, type Subagent, type SubagentState } from "../../protocol/index.ts";
import { writeJsonFile } from "../../system/index.ts";

/** `subagent.json`. It says `suspended` until the parent has the subagent's report, so a crash needs no change to it. */
const storedSubagent = z.object({
  id: z.string().regex(/^s_\w+$/),
  call_id: z.string(),
  at: z.number(),
  type: z.enum(["explore", "worker"]),
  delivery: z.enum(["joined", "deferred"]),
  task: z.string(),
  output_dir: z.string().optional(),
  state: z.enum(["suspended", "completed", "stopped", "out_of_rounds", "failed"]),
  rounds_left: z.number(),
});

export function threadFolder(sessionFolder: string, id: string): string {
  return join(sessionFolder, "threads", id);
}

/** Oldest first. One whose record is damaged is left out. */
export function readSubagents(sessionFolder: string): Subagent[] {
  const root = join(sessionFolder, "threads");
  return (existsSync(root) ? readdirSync(root) : [])
    .flatMap((id) => {
      try {
        return [storedSubagent.parse(JSON.parse(readFileSync(join(root, id, "subagent.json"), "utf8")))];
      } catch {
        return [];
      }
    })
    .sort((a, b) => a.at - b.at);
}

export function writeSubagent(sessionFolder: string, subagent: Subagent): void {
  const folder = threadFolder(sessionFolder, subagent.id);
  mkdirSync(folder, { recursive: true });
  writeJsonFile(join(folder, "subagent.json"), subagent);
}

export function roundsLeft({ type }: Dispatch, history: readonly Message[]): number {
  const used = history.filter((message) => callsOf(message).length > 0).length;
  return Math.max(0, SUBAGENT_ROUNDS[type] - used);
}

export function stateAfter({ reason }: TurnEnd): SubagentState {
  if (reason === "completed" || reason === "stopped") return reason;
  return reason === "max_steps" ? "out_of_rounds" : "failed";
}
