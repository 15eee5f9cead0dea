import { createSecrets } from "../../policy/index.ts";
import type { Config } from "../../protocol/index.ts";
import { t } from "../../protocol/index.ts";
import type { Outcome, Shell } from "../../session/index.ts";
import { shellKind } from "../../session/index.ts";
import type { Lane } from "../../workspace/index.ts";
import type { CheckResult, Goal } from "../kernel/records.ts";
import { excerptOf } from "../logs.ts";
import { networkLimits } from "../network.ts";

/** How a shell says that it cannot run a program, and that there is no such program. */
const CANNOT_START = [126, 127];
/** Dash and PowerShell say so with an ordinary exit code. Each names what it could not find. */
const NOT_FOUND = {
  bash: /^sh: 0: (?:cannot|Can't) open ([^\s:]+)/m,
  powershell: /The term '([^']+)' is not recognized as|ObjectNotFound: \((.+):String\) \[\], CommandNotFoundException/,
};
const UNREADABLE = { status: "broken", ending: t("check.invalid_line") } as const;

type Setting = { goal: Goal; shell: Shell; config: Config; signal: AbortSignal; lane?: Lane; offline?: boolean };

/** Undefined if it was stopped. `output` is the whole of it, with secrets masked. */
export async function runCheck(
  line: string,
  { goal, shell, config, signal, lane, offline }: Setting,
): Promise<{ result: CheckResult; output: string } | undefined> {
  const limits = { timeoutMs: goal.check_minutes * 60_000, ...networkLimits(goal.grant) };
  const outcome = await shell.run(line, {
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
  const verdict = isUnreadable ? UNREADABLE : verdictOf(outcome, goal, isNotFound(line, outcome, config));
  const output = createSecrets(goal.workspace, { config }).mask(outcome.text);
  return {
    output,
    result: { ...verdict, refused: outcome.refused, tail: excerptOf(output) },
  };
}

function verdictOf({ ending }: Outcome, goal: Goal, isMissing: boolean): Omit<CheckResult, "tail"> {
  if (ending === 0) return { status: "passed", ending: t("check.passed") };
  if (typeof ending === "string")
    return { status: "failed", ending: t("check.timed_out", { count: goal.check_minutes }) };
  if (CANNOT_START.includes(ending) || isMissing) {
    return { status: "broken", ending: t("check.missing_program") };
  }
  return { status: "failed", ending: t("check.failed", { code: ending }) };
}

/** A test may print such words too, so what is missing must be something that the line names. */
function isNotFound(line: string, { text }: Outcome, config: Config): boolean {
  const [, ...names] = NOT_FOUND[shellKind(config) === "bash" ? "bash" : "powershell"].exec(text) ?? [];
  return names.some((name) => name !== undefined && line.includes(name));
}
