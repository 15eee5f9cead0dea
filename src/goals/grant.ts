import type { Grant } from "../protocol/index.ts";
import { Failure, t } from "../protocol/index.ts";
import { sandboxAvailable } from "../session/index.ts";
import type { Goal } from "./kernel/records.ts";

export async function offeredGrant({ agents, grant, network }: Goal): Promise<Grant> {
  const write_scopes = Object.fromEntries(agents.map(({ id, write_scope }) => [id, write_scope]));
  return { write_scopes, sandbox: await sandboxAvailable(), network: grant?.network ?? network ?? "open" };
}

/** A yes to sandboxed commands is no yes to the same commands without the sandbox. */
export async function isGranted({ grant }: Goal): Promise<boolean> {
  return grant !== undefined && (!grant.sandbox || (await sandboxAvailable()));
}

export async function requireGrant(goal: Goal): Promise<void> {
  if (await isGranted(goal)) return;
  throw new Failure("refused", t(goal.grant ? "goal.sandbox_gone" : "goal.not_granted"));
}
