import type { ShellKind } from "../../../protocol/config.ts";
import type { Effect } from "../../../protocol/policy.ts";
import { asks, gravest } from "../effects.ts";
import type { Scope } from "../paths.ts";
import { judgeBash } from "./bash/walk.ts";
import { judgeCmd } from "./cmd.ts";
import { type Context, type Dialect, type Finding, fork, spend } from "./context.ts";
import { judgePowerShell } from "./powershell/walk.ts";

const WALKERS = { bash: judgeBash, powershell: judgePowerShell, cmd: judgeCmd };
const MAX_STEPS = 20_000;

/** A command is a read if its own shell's rules say so and the other shell would not run it as a write. */
export async function classify(command: string, shell: ShellKind, scope: Scope): Promise<Effect> {
  const context: Context = {
    scope,
    dialect: shell,
    secondOpinion: false,
    place: { folders: [scope.workspace], otherwise: [] },
    variables: new Map(),
    probes: new Map(),
    steps: { left: MAX_STEPS },
    judgeScript,
  };
  const own = gravest(await verdictsOf(command, shell, context));
  if (own.class !== "read") return own;

  const otherShell = shell === "bash" ? "powershell" : "bash";
  const other = gravest((await verdictsOf(command, otherShell, { ...context, secondOpinion: true })).filter(isCertain));
  // The other shell is not the one that will run, so it can only raise a question.
  return other.class === "blocked" ? asks("unclear_delete", other.reason.subject) : other;
}

function isCertain(verdict: Effect): boolean {
  return verdict.class !== "read" && verdict.reason.code !== "not_understood";
}

async function verdictsOf(command: string, dialect: Dialect, context: Context): Promise<Effect[]> {
  try {
    return await Promise.all(judgeScript(command, dialect, context));
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return [asks("too_complex")];
  }
}

function judgeScript(source: string, dialect: Dialect, context: Context): Finding[] {
  spend(context);
  return WALKERS[dialect](source, { ...fork(context), dialect, variables: new Map() });
}
