import { t } from "../../protocol/index.ts";
import { openGate } from "./gates.ts";
import type { Attempt, GateDraft } from "./records.ts";
import type { Store } from "./store.ts";

// The gates for hosts that the grant's list lacks.

const MOST_IN_AN_ATTEMPT = 10;

/** Adds a gate for the host to a turn's `asks`, unless the person has already said no to it. */
export function noteHost(store: Store, goal: string, asks: GateDraft[], host: string): void {
  const noted = asks.filter((ask) => ask.host);
  if (noted.length >= MOST_IN_AN_ATTEMPT || noted.some((ask) => ask.host === host)) return;
  if (store.gates.all("state = 'rejected' AND goal = ?", goal).some((gate) => gate.host === host)) return;
  asks.push({ kind: "network", text: t("gate.network", { host }), host });
}

/** Asks about the hosts that a failed check was refused. A monitor leaves that to the todo that its failure becomes. */
export function askForCheckHosts(store: Store, { goal, todo, action, checked }: Attempt, now: number): void {
  if (!checked?.refused || checked.status === "passed" || action === "poll") return;
  const open = store.gates.all("state = 'open' AND goal = ?", goal).filter((gate) => gate.todo === todo);
  const asks: GateDraft[] = [];
  for (const host of checked.refused) if (!open.some((gate) => gate.host === host)) noteHost(store, goal, asks, host);
  for (const ask of asks) openGate(store, goal, { ...ask, todo, detail: checked.tail }, now);
}
