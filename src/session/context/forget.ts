// So that memory does not grow with a session, the steps that no later cut would send are dropped from the history.
// They stay in the ledger, where `recall` finds them. One message takes the place of each run of them.
import type { AssistantMessage, Message } from "../../protocol/index.ts";
import { callIdOf, callsOf, LEDGER_VERSION, targetOf } from "../../protocol/index.ts";
import { startOf } from "./clip.ts";
import type { Step } from "./steps.ts";

/** All that is said of steps that are left out: their first and last message, the files they changed, their last commands. */
export type Trail = { from: string; to: string; changed: string[]; commands: string[] };

/** Stands for a run of dropped steps. It is in no ledger and is never sent. */
export type Gap = AssistantMessage & { trail: Trail };

const NAMED_COMMANDS = 3;
const COMMAND_CHARS = 60;

export function isGap(message: Message): message is Gap {
  return "trail" in message;
}

export function gapOf(trail: Trail): Gap {
  const stamp = { v: LEDGER_VERSION, id: trail.to, at: 0, session_id: "", turn_id: "", trace_id: "" } as const;
  return { ...stamp, role: "assistant", content: "", model: "", trail };
}

/** The messages of the steps that are `needed`, and a gap for each run of the others. */
export function withGaps(steps: readonly Step[], needed: (step: Step) => boolean): Message[] {
  const messages: Message[] = [];
  let run: Step[] = [];
  for (const step of steps) {
    if (!needed(step)) {
      run.push(step);
      continue;
    }
    if (run.length > 0) messages.push(gapOf(trailOf(run)));
    run = [];
    messages.push(step.lead, ...step.results);
  }
  return run.length > 0 ? [...messages, gapOf(trailOf(run))] : messages;
}

export function trailOf(steps: readonly Step[]): Trail {
  const trails = steps.map((step) => (isGap(step.lead) ? step.lead.trail : trailOfOne(step)));
  return {
    from: trails[0]?.from ?? "",
    to: trails.at(-1)?.to ?? "",
    changed: [...new Set(trails.flatMap(({ changed }) => changed))],
    commands: trails.flatMap(({ commands }) => commands).slice(-NAMED_COMMANDS),
  };
}

function trailOfOne({ lead, results }: Step): Trail {
  const trail: Trail = { from: lead.id, to: (results.at(-1) ?? lead).id, changed: [], commands: [] };
  for (const result of results) {
    const { id, detail } = result;
    if (detail?.kind === "change") trail.changed.push(detail.path);
    if (detail?.kind !== "command") continue;
    const call = callsOf(lead).find((made) => made.id === callIdOf(result));
    if (call) trail.commands.push(`${inBrief(targetOf(call))} (exit ${detail.exit_code ?? "none"}, ${id})`);
  }
  return trail;
}

/** On one line, and marked where it is cut, lest it pass for the whole command. */
function inBrief(command: string): string {
  const [line = ""] = startOf(command.trim(), COMMAND_CHARS).split("\n", 1);
  return line === command.trim() ? line : `${line}…`;
}
