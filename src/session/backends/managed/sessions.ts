// The entry to this folder. The rest loads only when a session needs it.

import { type DrivenKind, isAcp } from "../../../protocol/index.ts";
import { createSession } from "../../ledger/sessions.ts";
import { openStore } from "../../ledger/store.ts";
import type { Driver } from "../../loop/loop.ts";

export function driverOf(runtime: DrivenKind): Driver {
  if (isAcp(runtime)) return async (turn) => (await import("../acp/drive.ts")).driveAcp(runtime, turn);
  return async (turn) => (await import("./relay.ts")).driveManaged(runtime, turn);
}

/** Gives the id of a new session that is the runtime's for good. None is made if the runtime is not ready. */
export async function createManagedSession(workspace: string, home: string, runtime: DrivenKind): Promise<string> {
  await (await import("./probe.ts")).requireReady(home, runtime);
  const id = await createSession(workspace, home);
  const store = await openStore({ workspace, home, id }, () => {});
  try {
    store.thread.trace({ event: "runtime", runtime });
    store.thread.sync();
  } finally {
    store.close();
  }
  return id;
}
