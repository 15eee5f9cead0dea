import { existsSync } from "node:fs";
import { join } from "node:path";
import { DEFAULT_TESTS } from "../../protocol/index.ts";
import type { Baseline, Goal } from "../kernel/records.ts";
import { goalOf, type Store } from "../kernel/store.ts";
import { survey } from "./survey.ts";
import type { TestRules } from "./tests.ts";

/** A package script finds programs here first, its own shell included. No snapshot holds them, and a clean lane has the person's. */
const STAND_INS = "node_modules/.bin/{node,sh,bash,env,grep,diff,cmp,python,python3,make}";

/** Finds what the checks run, as the workspace is now. The function that it gives records that, inside a transaction. */
export async function fixChecks(
  { workspace }: Pick<Goal, "workspace">,
  checks: (string | null | undefined)[],
): Promise<(store: Store, goal: string) => void> {
  const { scriptsOf } = await import("./scripts.ts");
  const lines = [...new Set(checks.filter((check) => typeof check === "string"))];
  const found = await Promise.all(lines.map(async (check) => ({ check, scripts: await scriptsOf(check, workspace) })));
  return (store, goal) => {
    for (const { check, scripts } of found) {
      if (goalOf(store, goal).used.attempts === 0) {
        store.guarded.remove(`goal = ? AND "check" IN (?, '')`, goal, check);
        store.watches.remove("goal = ?", goal);
      }
      for (const script of scripts) store.guarded.put({ goal, check, ...script });
    }
  };
}

/** What must not change. A goal that 0.1.0 began keeps what that version protected. */
export function rulesOf(store: Store, { id, protect, lifted = [], in_place, workspace }: Goal): Baseline["rules"] {
  const standIns = in_place && existsSync(join(workspace, "package.json")) ? [STAND_INS] : [];
  const lifts = lifted.map((path) => `!${literalGlob(path)}`);
  return {
    files: pathsOf(store, id, "file"),
    globs: [...protect, ...pathsOf(store, id, "glob"), ...standIns, ...lifts],
  };
}

/** A `!glob` in `protect` holds for the tests too. */
export function testRulesOf(store: Store, { id, tests = DEFAULT_TESTS, protect, work, seen }: Goal): TestRules {
  const scripts = [...pathsOf(store, id, "script"), ...pathsOf(store, id, "unwritten")];
  const globs = [...tests, ...protect.filter((glob) => glob.startsWith("!"))];
  return { globs, scripts: [...new Set(scripts)], origin: work?.origin ?? seen?.origin };
}

/** Matches only this path, and not its name in another folder. */
function literalGlob(path: string): string {
  return `./${path.replace(/[*?[\]{}]/g, "[$&]")}`;
}

function pathsOf(store: Store, goal: string, kind: string): string[] {
  return store.guarded.all("goal = ? AND kind = ?", goal, kind).map(({ path }) => path);
}

/** The checks' scripts and the `protect` globs that name no file, which may be a slip of the person's. */
export async function missingFiles(store: Store, { id, workspace, protect }: Goal): Promise<string[]> {
  const unwritten = pathsOf(store, id, "unwritten");
  const missing = unwritten.filter((path) => !path.includes("*") && !existsSync(join(workspace, path)));
  for (const glob of [
    ...unwritten.filter((path) => path.includes("*")),
    ...protect.filter((glob) => !glob.startsWith("!")),
  ]) {
    if ((await survey(workspace, { files: [], globs: [glob] })).size === 0) missing.push(glob);
  }
  return [...new Set(missing)];
}
