import { follow } from "../../agent/ledger/workspaces.ts";
import type { Context } from "./context.ts";
import type { Goal } from "./kernel/records.ts";
import { changeGoal } from "./kernel/store.ts";

/** Gives the goal as it is once it has followed its folder, if that was renamed or moved. */
export function followWorkspace({ store, home }: Context, goal: Goal): Goal {
  const { path, folder } = follow(home, { path: goal.workspace, folder: goal.folder });
  if (path === goal.workspace && folder === goal.folder) return goal;
  return changeGoal(store, goal.id, (changed) => Object.assign(changed, { workspace: path, folder }));
}
