import { sha256 } from "../../system/index.ts";

/** A call and what came of it. */
export type Outcome = { name: string; arguments: string; text: string };

export type Repeat = { action: "warn"; warning: string } | { action: "pause"; tools: string[] };

const LONGEST_CYCLE = 10;
const WARN_AT_ROUND = 3;
const PAUSE_AT_ROUND = 6;

/** Returns a function that is given each step, and reports when the same steps keep giving the same results. */
export function watchRepeats(): (step: readonly Outcome[]) => Repeat | undefined {
  const recent: { digest: string; tools: string[] }[] = [];
  /** For each cycle length, how many steps in a row have equalled the one that far back. */
  const matches = new Map<number, number>();

  return (step) => {
    const digest = sha256(step.flatMap((outcome) => [outcome.name, outcome.arguments, outcome.text]).join("\0"));
    for (let length = 1; length <= LONGEST_CYCLE; length++) {
      matches.set(length, recent.at(-length)?.digest === digest ? (matches.get(length) ?? 0) + 1 : 0);
    }
    recent.push({ digest, tools: step.map(({ name }) => name) });
    if (recent.length > LONGEST_CYCLE) recent.shift();

    for (const [length, count] of matches) {
      const rounds = 1 + count / length;
      if (rounds !== WARN_AT_ROUND && rounds < PAUSE_AT_ROUND) continue;
      const tools = [...new Set(recent.slice(-length).flatMap((earlier) => earlier.tools))];
      return rounds === WARN_AT_ROUND ? { action: "warn", warning: warningAbout(tools) } : { action: "pause", tools };
    }
    return undefined;
  };
}

function warningAbout(tools: string[]): string {
  return `You have repeated the same calls (${tools.join(", ")}) ${WARN_AT_ROUND} times with the same results. Try another way, or say what blocks you. If this goes on, the turn will be paused.`;
}
