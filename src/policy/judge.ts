import { type Effect, type Mode, type Rule, riskOf } from "../protocol/index.ts";
import { hasCode, isReadOnly } from "./effects.ts";

/** What the person has allowed for one turn, a subagent or a goal's attempt. */
export type Grant = {
  /** Which ordinary changes need no asking. A worker has `files`, and an allowed turn or a goal has `all`. */
  changes: "none" | "files" | "all";
  /** Real paths, secret or outside the workspace, that the person has let it read. */
  readable: ReadonlySet<string>;
};

export type Terms = { mode: Mode; rules: readonly Rule[]; grant: Grant };

/**
 * Most severe first. A call runs if it only `reads`, or by a `rule`, or because the mode or the grant has it `covered`.
 */
const OUTCOMES = ["blocked", "refused", "asks", "rule", "covered", "reads"] as const;

export type Outcome = (typeof OUTCOMES)[number];

/** `effects` are those that led to the outcome. */
export type Verdict = { outcome: Outcome; effects: Effect[] };

/** The one decision on whether a call may run, for turns, subagents and goals. It runs only if each effect may. */
export function judge(effects: readonly Effect[], terms: Terms): Verdict {
  const outcomes = effects.map((effect) => judgeEffect(effect, terms));
  const outcome = OUTCOMES.find((each) => outcomes.includes(each)) ?? "reads";
  return { outcome, effects: effects.filter((_, index) => outcomes[index] === outcome) };
}

function judgeEffect(effect: Effect, { mode, rules, grant }: Terms): Outcome {
  if (effect.class === "read") return "reads";
  if (effect.class === "blocked") return "blocked";
  if (mode === "plan" && !isReadOnly(effect)) return "refused";
  if (isReadOnly(effect) && grant.readable.has(effect.path ?? "")) return "covered";

  const isGranted = grant.changes === "all" || (grant.changes === "files" && hasCode(effect, "changes_file"));
  if (riskOf(effect.reason) === "change" && mode !== "plan" && (mode === "auto" || isGranted)) return "covered";
  return rules.some((rule) => admits(rule, effect)) ? "rule" : "asks";
}

/**
 * Whether a command rule allows this effect. It never allows access to secrets or other folders. The rule `git` does
 * not allow `git push`, and that rule does not allow a forced push. Folder rules apply earlier, when paths are
 * classified.
 */
export function admits(rule: Rule, effect: Effect): boolean {
  if (rule.kind !== "command" || effect.class !== "write" || !effect.command) return false;
  const [words, command] = [essentialWords(rule.words), essentialWords(effect.command)];
  if (!words.every((word, index) => word === command[index])) return false;

  const risk = riskOf(effect.reason);
  if (risk !== "irreversible") return risk === "change";
  return effect.decisive === undefined ? words.length === command.length : words.includes(effect.decisive);
}

const INCIDENTAL_TO_PUSH = /^(-[uqv]|--(set-upstream|quiet|verbose|progress|porcelain|follow-tags))$/;

/** So that the rule `git push origin` also admits `git push -u origin main`. */
export function essentialWords(words: string[]): string[] {
  return words[0] === "git" && words[1] === "push" ? words.filter((word) => !INCIDENTAL_TO_PUSH.test(word)) : words;
}
