import { createSecrets, isSecretVariable, PROXY_VARIABLES } from "../../policy/index.ts";
import type { Config } from "../../protocol/index.ts";
import { t } from "../../protocol/index.ts";
import type { Outcome, Shell } from "../../session/index.ts";
import { shellKind } from "../../session/index.ts";
import type { Lane } from "../../workspace/index.ts";
import type { CheckResult, Goal } from "../kernel/records.ts";
import { networkLimits } from "../network.ts";

const TAIL_CHARS = 4000;
const OURS = /^LONGHAUL_(?!TREE_)/i;
/** How a shell says that it cannot run a program, and that there is no such program. */
const CANNOT_START = [126, 127];
/** PowerShell and dash say so with an ordinary exit code. */
const NOT_FOUND =
  /CommandNotFoundException|is not recognized as (a|the) name of a cmdlet|^sh: 0: (cannot|Can't) open /m;
const UNREADABLE = { status: "broken", ending: t("check.invalid_line") } as const;

type Setting = { goal: Goal; shell: Shell; config: Config; signal: AbortSignal; lane?: Lane; offline?: boolean };

/** Undefined if it was stopped. `output` is the whole of it, with secrets masked. */
export async function runCheck(
  line: string,
  { goal, shell, config, signal, lane, offline }: Setting,
): Promise<{ result: CheckResult; output: string } | undefined> {
  const limits = { timeoutMs: goal.check_minutes * 60_000, ...networkLimits(goal.grant) };
  const outcome = await shell.run(scrubbed(line, config, limits.allowlist ? PROXY_VARIABLES : []), {
    config,
    signal,
    lane,
    ...limits,
    offline: offline || limits.offline,
  });
  if (outcome.backgroundId) await shell.stopBackground(outcome.backgroundId);
  if (outcome.ending === "stopped") return undefined;
  const isUnreadable =
    outcome.ending === 2 && shellKind(config) === "bash" && !(await import("./commands.ts")).isValidBash(line);
  const verdict = isUnreadable ? UNREADABLE : verdictOf(outcome, goal);
  const output = createSecrets(goal.workspace, { config }).mask(outcome.text);
  return {
    output,
    result: { ...verdict, refused: outcome.refused, tail: output.slice(-TAIL_CHARS).trim().toWellFormed() },
  };
}

function verdictOf({ ending, text }: Outcome, goal: Goal): Omit<CheckResult, "tail"> {
  if (ending === 0) return { status: "passed", ending: t("check.passed") };
  if (typeof ending === "string")
    return { status: "failed", ending: t("check.timed_out", { count: goal.check_minutes }) };
  if (CANNOT_START.includes(ending) || NOT_FOUND.test(text)) {
    return { status: "broken", ending: t("check.missing_program") };
  }
  return { status: "failed", ending: t("check.failed", { code: ending }) };
}

/** The check runs what the agent wrote, so it gets no variable that looks like a secret. The `replaced` hold none now. */
function scrubbed(line: string, config: Config, replaced: string[]): string {
  const names = Object.entries(process.env)
    .filter(([name, value = ""]) => isSecretVariable(name, value) || OURS.test(name))
    .map(([name]) => name)
    .filter((name) => /^[a-z_]\w*$/i.test(name) && !replaced.includes(name));
  const removals = names.map((name) => (shellKind(config) === "bash" ? `unset ${name}; ` : `$env:${name} = $null; `));
  return removals.join("") + line;
}
