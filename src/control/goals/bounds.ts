import { relative, sep } from "node:path";
import type { Bounds } from "../../agent/turn-setup.ts";
import { Failure } from "../../protocol/failure.ts";
import { isInside } from "../../system/paths.ts";
import { isInScope } from "./checks/survey.ts";
import { listed } from "./kernel/envelope.ts";
import { scopeGate } from "./kernel/gates.ts";
import type { GateDraft } from "./kernel/records.ts";
import { goalOf, openAttempt, type Store } from "./kernel/store.ts";

/** Holds the open attempt's turn to the grant. The files that it was refused join `asks`, as one gate. */
export function boundsOf(store: Store, goal: string, asks: GateDraft[]): Bounds {
  const { workspace, grant } = goalOf(store, goal);
  const agent = openAttempt(store, goal)?.turn?.agent ?? "";
  const scope = grant?.write_scopes[agent] ?? [];

  function vetChanges(paths: string[]): void {
    // What lies outside the workspace is asked about call by call.
    const beyond = paths
      .filter((path) => isInside(workspace, path))
      .map((path) => relative(workspace, path).replaceAll(sep, "/"))
      .filter((path) => !isInScope(scope, path));
    if (beyond.length === 0) return;

    const earlier = asks.find(({ kind }) => kind === "scope");
    const gate = scopeGate(agent, [...new Set([...(earlier?.widens?.paths ?? []), ...beyond])]);
    if (earlier) Object.assign(earlier, gate);
    else asks.push(gate);
    throw new Failure(
      "refused",
      `Refused: ${listed(beyond)} is outside your write scope (${listed(scope)}). The user will be asked. Do not change it another way: do what you can without it, then end your turn.`,
    );
  }

  return { offline: grant?.network === "off", vetChanges };
}
