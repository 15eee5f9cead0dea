import type { Effect, ShellKind } from "../../protocol/index.ts";
import { asks, hasCode, isRead, isReadOnly } from "../effects.ts";
import type { WorkArea } from "../paths.ts";
import { judgeBash } from "./bash/walk.ts";
import { judgeCmd } from "./cmd.ts";
import { type Context, countSteps, type Dialect, type Finding, fork, settled } from "./context.ts";
import { judgePowerShell } from "./powershell/walk.ts";

const WALKERS = { bash: judgeBash, powershell: judgePowerShell, cmd: judgeCmd };
const MAX_STEPS = 20_000;

/** A command is a read if its own shell's rules say so and the other shell would not run it as a write. */
export async function classify(
  command: string,
  shell: ShellKind,
  scope: WorkArea,
  hidesProcesses: boolean,
): Promise<Effect[]> {
  const context: Context = {
    scope,
    dialect: shell,
    hidesProcesses,
    asOtherShell: false,
    scripts: [],
    place: { folders: [scope.workdir], otherwise: [] },
    variables: new Map(),
    probes: new Map(),
    steps: { left: MAX_STEPS },
    judgeScript,
  };
  const own = await effectsOf(command, shell, context);
  if (!own.every(isReadOnly)) return own;

  const otherShell = shell === "bash" ? "powershell" : "bash";
  const other = await effectsOf(command, otherShell, { ...context, asOtherShell: true });
  // Once the person is asked about a path, the other shell's reading of that path adds nothing.
  const addsSomething = (effect: Effect): boolean => own.every(isRead) || !isReadOnly(effect);
  const certain = other.filter(
    (effect) => !isRead(effect) && !hasCode(effect, "not_understood") && addsSomething(effect),
  );
  return [...own, ...certain.map(asQuestion)];
}

/** The other shell will not run the command, so its findings can make it ask but never block it. */
function asQuestion(effect: Effect): Effect {
  return effect.class === "blocked" ? asks("unclear_delete", effect.reason.subject) : effect;
}

async function effectsOf(command: string, dialect: Dialect, context: Context): Promise<Effect[]> {
  try {
    return await settled(judgeScript(command, dialect, context));
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return [asks("too_complex")];
  }
}

function judgeScript(source: string, dialect: Dialect, context: Context): Finding[] {
  countSteps(context);
  return WALKERS[dialect](source, { ...fork(context), dialect, variables: new Map() });
}
