import type { ShellKind } from "../../protocol/config.ts";
import type { Effect } from "../../protocol/policy.ts";
import type { Scope } from "./paths.ts";

let classifier: Promise<typeof import("./commands/classify.ts")> | undefined;

/** Judges a command line that would start in the workspace, without running it. */
export async function judgeCommand(command: string, shell: ShellKind, scope: Scope): Promise<Effect> {
  classifier ??= import("./commands/classify.ts");
  return (await classifier).classify(command, shell, scope);
}
