import type { Trail } from "./forget.ts";
import type { Step } from "./steps.ts";

const NAMED_FILES = 20;

/** What stands for steps that are not sent: a mechanical note on them, and the prose that was kept of them. */
export function digestOf(
  steps: readonly Step[],
  trail: Trail,
  proseOf: (step: Step) => string | undefined,
  detailed: boolean,
): string {
  const prose = steps.flatMap((step) => proseOf(step) || []);
  const isAllThere = prose.length === steps.length && steps.every((step) => step.results.length === 0);
  return (isAllThere ? prose : [noteOn(trail, detailed), ...prose]).join("\n\n");
}

function noteOn({ from, to, changed, commands }: Trail, detailed: boolean): string {
  const others = changed.length > NAMED_FILES ? ` and ${changed.length - NAMED_FILES} more` : "";
  const files = changed.length > 0 ? ` It changed ${changed.slice(-NAMED_FILES).join(", ")}${others}.` : "";
  const runs = commands.length > 0 ? ` Its last commands: ${commands.join("; ")}.` : "";
  return `[Work already done, ${from} to ${to}, is left out; recall finds it.${detailed ? files + runs : ""}]`;
}
