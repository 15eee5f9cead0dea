import type { Effect, ShellKind } from "../protocol/index.ts";
import type { WorkArea } from "./paths.ts";

let classifier: Promise<typeof import("./commands/classify.ts")> | undefined;

/** Every effect of a command line that would start in the workspace, found without running it. */
export async function commandEffects(
  command: string,
  shell: ShellKind,
  scope: WorkArea,
  hidesProcesses = false,
): Promise<Effect[]> {
  classifier ??= import("./commands/classify.ts");
  return (await classifier).classify(command, shell, scope, hidesProcesses);
}
