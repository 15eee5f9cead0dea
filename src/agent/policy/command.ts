import type { ShellKind } from "../../protocol/config.ts";
import type { Verdict } from "../../protocol/verdict.ts";
import type { Scope } from "./paths.ts";
import { asks } from "./verdicts.ts";

export async function judgeCommand(_command: string, shell: ShellKind, _scope: Scope): Promise<Verdict> {
  return asks("runs_program", shell);
}
