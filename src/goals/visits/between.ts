import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { t } from "../../protocol/index.ts";
import { sha256, writeJsonFile } from "../../system/index.ts";
import { createGuard, type Guard } from "../checks/guard.ts";
import { rulesOf } from "../checks/rules.ts";
import { type Context, goalFolder } from "../context.ts";
import { openGate, useApproval } from "../kernel/gates.ts";
import { pathList } from "../kernel/prompt.ts";
import { type Baseline, isAttached } from "../kernel/records.ts";
import { goalOf } from "../kernel/store.ts";

// An attached agent also runs between attempts, when a change to a protected file could be its own or the person's.

function pinPath(home: string, goal: string): string {
  return join(goalFolder(home, goal), "protected.json");
}

function pin(home: string, goal: string, baseline: Baseline): void {
  writeJsonFile(pinPath(home, goal), { ...baseline, scope: ["."], outside: {} });
}

/** Takes the protected files as they are now to be the person's. */
export async function pinProtected({ store, home }: Context, id: string): Promise<void> {
  const goal = goalOf(store, id);
  pin(home, id, await createGuard({ workspace: goal.workspace, home }, id).takeBaseline(rulesOf(store, goal), ["."]));
}

/** Whether an attempt may be held to `next`. If protected files have changed since the last, the person is asked first. */
export async function admitBaseline(context: Context, id: string, guard: Guard, next: Baseline): Promise<boolean> {
  const { store, home } = context;
  const path = pinPath(home, id);
  const changed = existsSync(path) ? (await guard.inspect(JSON.parse(readFileSync(path, "utf8")))).tampered : [];
  const call = sha256(JSON.stringify(changed.map((file) => [file, next.protected[file]])));
  if (changed.length > 0 && !useApproval(store, id, call)) {
    const text = t("gate.protected_changed", { paths: pathList(changed) });
    openGate(store, id, { kind: "approval", text, call }, Date.now());
    return false;
  }
  // A pin outlasts the last attached agent by one attempt, so that rebinding hides nothing that the host changed.
  if (goalOf(store, id).agents.some(isAttached)) pin(home, id, next);
  else rmSync(path, { force: true });
  return true;
}
