import { openJournals } from "./claims.ts";
import {
  CLOCK_SLACK_MS,
  type Journal,
  type JournalId,
  lastWritten,
  nameOf,
  readJournals,
  type Step,
} from "./journal.ts";
import type { Key } from "./names.ts";
import type { Net } from "./net.ts";

/**
 * A command is credited with all that changed while it ran, and that may be the work of another session, or of an
 * earlier turn's subagent. Gives the test for a change that such a rival claims too, or may claim once its call ends.
 */
export function findRivals(store: string, targets: readonly Journal[]): (net: Net) => boolean {
  const since = targets[0]?.start.at ?? Date.now();
  const own = new Set(targets.map(nameOf));
  // A journal is silent while a long command runs, so an open one counts however old its last line is.
  const open = new Set(openJournals(store).map(nameOf));
  const isRecent = (id: JournalId): boolean => open.has(nameOf(id)) || lastWritten(store, id) >= since - CLOCK_SLACK_MS;
  const rivals = readJournals(store, (id) => !own.has(nameOf(id)) && isRecent(id));
  const claims = new Map<Key, Step[]>();
  for (const step of rivals.flatMap(({ steps }) => steps)) {
    if (step.by !== "other") claims.set(step.key, [...(claims.get(step.key) ?? []), step]);
  }
  const busySince = Math.min(...rivals.map(runningSince));

  function isContested(step: Step): boolean {
    if (step.by === "named") return false;
    // Steps that only meet within one millisecond came one after the other, unless they tell of the same change.
    const overlaps = (rival: Step): boolean =>
      (rival.since < step.at && step.since < rival.at) ||
      (rival.since <= step.at && step.since <= rival.at && (rival.to === step.to || rival.from === step.from));
    return busySince <= step.at || (claims.get(step.key) ?? []).some(overlaps);
  }
  return (net) => net.steps.some(isContested);
}

function runningSince({ end, running }: Journal): number {
  return !end && running && running.writers.length > 0 ? running.at : Number.POSITIVE_INFINITY;
}
