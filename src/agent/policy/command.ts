import type { ShellKind } from "../../protocol/config.ts";
import type { Verdict } from "../../protocol/verdict.ts";
import type { Scope } from "./paths.ts";

let classifier: Promise<typeof import("./commands/classify.ts")> | undefined;

/** Judges a command line that would start in the workspace, without running it. */
export async function judgeCommand(command: string, shell: ShellKind, scope: Scope): Promise<Verdict> {
  classifier ??= import("./commands/classify.ts");
  return (await classifier).classify(command, shell, scope);
}
