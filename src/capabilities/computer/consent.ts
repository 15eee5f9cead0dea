import type { Context } from "../../goals/index.ts";
import { type Goal, isAttached } from "../../goals/index.ts";
import type { Destination, DraftScope } from "../../protocol/index.ts";
import { isAcp } from "../../protocol/index.ts";
import { sha256 } from "../../system/index.ts";

/** Where each agent would send what it observes. */
export function destinationsOf(context: Context, goal: Goal): Promise<Destination[]> {
  const destinations = goal.agents.map(async ({ id: agent, mode, runtime, host, profile }) => {
    if (mode !== "managed_agent_runtime" || isAcp(runtime)) return { agent, runtime: host ?? runtime };
    const { model, baseUrl } = (await context.settingsFor(goal, profile?.name)).model;
    return { agent, runtime, model, host: new URL(baseUrl).host };
  });
  return Promise.all(destinations);
}

/** The digest of all that the person agrees to. A change to any of it, the model included, takes the consent back. */
export async function consentOf(context: Context, goal: Goal, scope: DraftScope, revision: string): Promise<string> {
  const { application, window, actions, minutes } = scope;
  const hosts = goal.agents.filter(isAttached).map(({ session }) => session);
  const terms = [goal.id, application, window, actions, minutes, revision, hosts, await destinationsOf(context, goal)];
  return sha256(JSON.stringify(terms));
}
