import { type Level, proseOf } from "./levels.ts";
import type { Step } from "./steps.ts";

const NAMED_FILES = 20;

/** What stands for steps that are not sent: a mechanical note on them, and the prose that was kept of them. */
export function digestOf(steps: readonly Step[], levels: ReadonlyMap<Step, Level>): string {
  const prose = steps.flatMap((step) => {
    const level = levels.get(step);
    return level === "brief" || level === "prose" ? [proseOf(step, level)] : [];
  });
  const isAllThere = prose.length === steps.length && steps.every((step) => step.results.length === 0);
  return (isAllThere ? prose : [noteOn(steps), ...prose]).join("\n\n");
}

/** The first and last message of some steps. */
export function spanOf(steps: readonly Step[]): { from: string; to: string } {
  const last = steps.at(-1);
  return { from: steps[0]?.lead.id ?? "", to: (last?.results.at(-1) ?? last?.lead)?.id ?? "" };
}

function noteOn(steps: readonly Step[]): string {
  const { from, to } = spanOf(steps);
  const changed = new Set<string>();
  for (const { results } of steps) {
    for (const { detail } of results) if (detail?.kind === "change") changed.add(detail.path);
  }
  const named = [...changed].slice(-NAMED_FILES).join(", ");
  const others = changed.size > NAMED_FILES ? ` and ${changed.size - NAMED_FILES} more` : "";
  const files = changed.size > 0 ? ` It changed ${named}${others}.` : "";
  return `[Work already done, ${from} to ${to}, is left out; recall finds it.${files}]`;
}
