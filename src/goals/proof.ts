import type { Checker } from "./checks/checker.ts";
import type { Context } from "./context.ts";
import { isSelfChecked } from "./kernel/commit.ts";
import { reasonsToReview } from "./kernel/judge.ts";
import type { Attempt, Digests, Proof, Todo, Version } from "./kernel/records.ts";
import { goalOf, type Store, todoOf } from "./kernel/store.ts";
import { lastChecksOf, workOf } from "./kernel/work.ts";

// Which checks run on which snapshots. What they show is journaled, and `kernel/judge.ts` makes the verdict of it.

/** Undefined if it was stopped. */
export type Findings = Partial<Proof & Pick<Attempt, "conclusion">> | undefined;

/** For an attempt that claims its todo, or for a monitor. In place there is no candidate, and the folder is checked. */
export async function proveCandidate({ store }: Context, attempt: Attempt, { check }: Checker): Promise<Findings> {
  const { candidate, check: line } = attempt;
  const goal = goalOf(store, attempt.goal);
  const own = line ? await check(line, candidate) : undefined;
  if (line && !own) return undefined;
  const isDecided =
    own && (fails(own) || reasonsToReview(isSelfChecked(store, goal.id, line ?? ""), own.doubts).length === 0);
  if (isDecided || !candidate || !goal.check || goal.check === line || candidate.snapshot === candidate.onto)
    return own ?? {};

  // It will land unproved, which it may unless it breaks the goal's check.
  const after = await check(goal.check, candidate);
  if (!after || !fails(after)) return after && (own ?? {});
  const before = await check(goal.check, workOf(goal)?.tip, "any");
  return before && (fails(before) ? (own ?? {}) : after);
}

/** Runs every check once more, on the tip or in place. If all pass, what they leave unproved goes to one review. */
export async function proveGoal({ store }: Context, attempt: Attempt, checker: Checker): Promise<Findings> {
  const goal = goalOf(store, attempt.goal);
  const tip = workOf(goal)?.tip;
  const fresh = tip ? undefined : justPassed(store, goal.id);
  const lines = lastChecksOf(store, goal.id).filter((line) => line !== fresh);
  const found = await proveAll(lines, tip, checker);
  if (!found || fails(found)) return found;

  const accepts = lines.filter((line) => isSelfChecked(store, goal.id, line));
  const isDoubted = reasonsToReview(accepts.length > 0, found.doubts).length > 0;
  const isCovered = (todo: Todo): boolean =>
    (todo.parent !== undefined && todoOf(store, goal.id, todo.parent).status !== "done") ||
    (!isDoubted && (todo.check ?? goal.check) !== undefined);
  const reported = store.todos.all("goal = ? AND status = 'reported' ORDER BY position", goal.id);
  const todos = reported.filter((todo) => !isCovered(todo)).map(({ id }) => id);
  return isDoubted || todos.length > 0 ? { ...found, conclusion: { kind: "review", todos, accepts } } : found;
}

/** The first run that fails, or else the last, with the doubts of all. */
export async function proveAll(lines: string[], version: Version | undefined, { check }: Checker): Promise<Findings> {
  const doubts: Digests = {};
  let last: Proof | undefined;
  for (const line of lines) {
    last = await check(line, version);
    if (!last || fails(last)) return last;
    Object.assign(doubts, last.doubts);
  }
  return { ...last, doubts };
}

export function fails({ checked, tampered }: Partial<Proof>): boolean {
  return (checked !== undefined && checked.status !== "passed") || (tampered?.length ?? 0) > 0;
}

/** In place no result is kept by snapshot, but what the attempt before this one verified need not run again. */
function justPassed(store: Store, goal: string): string | undefined {
  const latest = store.evidence.first("goal = ? ORDER BY id DESC", goal);
  return latest?.outcome === "verified" && latest.todo
    ? store.attempts.first("key = ?", latest.key ?? "")?.check
    : undefined;
}
