import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Baseline, Goal, Watch } from "../kernel/records.ts";
import { goalOf, type Store } from "../kernel/store.ts";
import type { Finding } from "./search.ts";
import { liftedBy, survey } from "./survey.ts";

type LookUp = { check: string; found: Finding[]; watch?: Omit<Watch, "goal" | "check"> };

/** Finds what the checks run, as the workspace is now. The function that it gives records that, inside a transaction. */
export async function fixChecks(
  { workspace, protect }: Pick<Goal, "workspace" | "protect">,
  checks: (string | null | undefined)[],
): Promise<(store: Store, goal: string) => void> {
  const isLifted = await liftedBy(protect);
  const lines = [...new Set(checks.filter((check) => typeof check === "string"))];
  const scripts = await Promise.all(lines.map((check) => lookUp(check, workspace)));
  return (store, goal) => {
    for (const { check, found, watch } of scripts) {
      store.guarded.remove(`goal = ? AND kind = 'unwritten' AND "check" = ?`, goal, check);
      // To set the same check again must not pass off what an agent has done as the person's.
      const isFresh = goalOf(store, goal).used.attempts === 0;
      if (isFresh) store.watches.remove(`goal = ? AND "check" = ?`, goal, check);
      if (watch && !watchFor(store, goal, check)) store.watches.add({ goal, check, ...watch });
      // A path is guarded through every attempt of the goal, whichever check it came from.
      for (const { kind, path } of found) {
        if (kind === "watched" || kind === "root" || isLifted(path)) continue;
        store.guarded.put({ goal, kind, path, check: kind === "unwritten" ? check : "" });
      }
    }
  };
}

async function lookUp(check: string, workspace: string): Promise<LookUp> {
  const [{ scriptsOf }, { watchOf }] = await Promise.all([import("./scripts.ts"), import("./watch.ts")]);
  const found = await scriptsOf(check, workspace);
  return { check, found, watch: await watchOf(workspace, found) };
}

export function watchFor(store: Store, goal: string, check: string): Watch | undefined {
  return store.watches.first(`goal = ? AND "check" = ?`, goal, check);
}

export function rulesOf(store: Store, { id, protect }: Goal): Baseline["rules"] {
  const paths = (kind: string): string[] =>
    store.guarded.all("goal = ? AND kind = ?", id, kind).map(({ path }) => path);
  return { files: paths("file"), globs: [...protect, ...paths("glob")] };
}

/** The checks' scripts and the `protect` globs that name no file, which may be a slip of the person's. */
export async function missingFiles(store: Store, { id, workspace, protect }: Goal): Promise<string[]> {
  const scripts = store.guarded.all("goal = ? AND kind = 'unwritten'", id).map(({ path }) => path);
  const missing = scripts.filter((path) => !existsSync(join(workspace, path)));
  for (const glob of protect.filter((glob) => !glob.startsWith("!"))) {
    if ((await survey(workspace, { files: [], globs: [glob] })).size === 0) missing.push(glob);
  }
  return [...new Set(missing)];
}
