import { callIdOf, callsOf, targetOf } from "../../protocol/index.ts";
import { startOf } from "./clip.ts";
import type { Step } from "./steps.ts";

const NAMED_FILES = 20;
const NAMED_COMMANDS = 3;
const COMMAND_CHARS = 60;

/** What stands for steps that are not sent: a mechanical note on them, and the prose that was kept of them. */
export function digestOf(
  steps: readonly Step[],
  proseOf: (step: Step) => string | undefined,
  detailed: boolean,
): string {
  const prose = steps.flatMap((step) => proseOf(step) || []);
  const isAllThere = prose.length === steps.length && steps.every((step) => step.results.length === 0);
  return (isAllThere ? prose : [noteOn(steps, detailed), ...prose]).join("\n\n");
}

/** The first and last message of some steps. */
export function spanOf(steps: readonly Step[]): { from: string; to: string } {
  const last = steps.at(-1);
  return { from: steps[0]?.lead.id ?? "", to: (last?.results.at(-1) ?? last?.lead)?.id ?? "" };
}

function noteOn(steps: readonly Step[], detailed: boolean): string {
  const { from, to } = spanOf(steps);
  const details = detailed ? filesChangedIn(steps) + lastCommandsIn(steps) : "";
  return `[Work already done, ${from} to ${to}, is left out; recall finds it.${details}]`;
}

function filesChangedIn(steps: readonly Step[]): string {
  const changed = new Set<string>();
  for (const { results } of steps) {
    for (const { detail } of results) if (detail?.kind === "change") changed.add(detail.path);
  }
  const others = changed.size > NAMED_FILES ? ` and ${changed.size - NAMED_FILES} more` : "";
  return changed.size > 0 ? ` It changed ${[...changed].slice(-NAMED_FILES).join(", ")}${others}.` : "";
}

function lastCommandsIn(steps: readonly Step[]): string {
  const withCommands = steps.filter(({ results }) => results.some(({ detail }) => detail?.kind === "command"));
  const runs = withCommands.slice(-NAMED_COMMANDS).flatMap(({ lead, results }) =>
    results.flatMap((result) => {
      const { id, detail } = result;
      const call = callsOf(lead).find((made) => made.id === callIdOf(result));
      return call && detail?.kind === "command"
        ? [`${inBrief(targetOf(call))} (exit ${detail.exit_code ?? "none"}, ${id})`]
        : [];
    }),
  );
  return runs.length > 0 ? ` Its last commands: ${runs.slice(-NAMED_COMMANDS).join("; ")}.` : "";
}

/** On one line, and marked where it is cut, lest it pass for the whole command. */
function inBrief(command: string): string {
  const [line = ""] = startOf(command.trim(), COMMAND_CHARS).split("\n", 1);
  return line === command.trim() ? line : `${line}…`;
}
