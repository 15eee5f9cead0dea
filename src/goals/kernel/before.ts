import { type CheckBefore, worded } from "../../protocol/index.ts";
import type { Checked, Goal, Result } from "./records.ts";
import type { Store } from "./store.ts";

// How each check ended on the files as they were before the goal.

const BEFORE = "goal = ? AND line = ? AND version = 'before'";
const MOST_SHOWN = 100;

type Terms = Pick<Goal, "id" | "grant">;

/** `origin` is absent in place. A failure says nothing once the check may reach other hosts. */
export function beforeOf(store: Store, { id, grant }: Terms, line: string, origin?: string): Checked | undefined {
  const kept = keptBefore(store, id, line);
  const holds = kept?.checked.status === "passed" || kept?.network === JSON.stringify(grant?.network);
  return holds && kept?.origin === origin ? kept?.checked : undefined;
}

export function keptBefore(store: Store, goal: string, line: string): Result | undefined {
  return store.results.first(BEFORE, goal, line);
}

export function keepBefore(store: Store, { id, grant }: Terms, checked: Checked, origin?: string): void {
  const network = JSON.stringify(grant?.network);
  store.results.put({ goal: id, line: checked.line ?? "", version: "before", checked, tampered: [], origin, network });
}

/** For when the person has mended what kept a check from starting. In place the files of before are gone. */
export function forgetBroken(store: Store, goal: string): void {
  store.results.remove("goal = ? AND doc ->> 'origin' IS NOT NULL AND doc ->> '$.checked.status' = 'broken'", goal);
}

export function beforeViews(store: Store, goal: string, lines: string[]): CheckBefore[] {
  return lines.slice(-MOST_SHOWN).map((line) => {
    const checked = keptBefore(store, goal, line)?.checked;
    return { line, status: checked?.status, ending: checked && worded(checked.ending) };
  });
}
