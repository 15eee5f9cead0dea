import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Baseline, Goal } from "../kernel/records.ts";
import type { Store } from "../kernel/store.ts";
import { liftedBy, survey } from "./survey.ts";

/** Finds what the checks run, as the workspace is now. The function that it gives records that, inside a transaction. */
export async function fixChecks(
  { workspace, protect }: Pick<Goal, "workspace" | "protect">,
  checks: (string | null | undefined)[],
): Promise<(store: Store, goal: string) => void> {
  const [{ scriptsOf }, isLifted] = await Promise.all([import("./scripts.ts"), liftedBy(protect)]);
  const lines = [...new Set(checks.filter((check) => typeof check === "string"))];
  const scripts = await Promise.all(lines.map(async (check) => ({ check, found: await scriptsOf(check, workspace) })));
  return (store, goal) => {
    for (const { check, found } of scripts) {
      store.guarded.remove(`goal = ? AND kind = 'unwritten' AND "check" = ?`, goal, check);
      // A path is guarded through every attempt of the goal, whichever check it came from.
      for (const { kind, path } of found.filter(({ path }) => !isLifted(path))) {
        store.guarded.put({ goal, kind, path, check: kind === "unwritten" ? check : "" });
      }
    }
  };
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
