import type { Action } from "../../protocol/index.ts";
import { english, type Text, t } from "../../protocol/index.ts";
import { isExcerpt } from "../logs.ts";
import { widthOf } from "./decide.ts";
import { type Agent, type Baseline, type Checked, type Goal, isAttached, type Todo } from "./records.ts";
import type { Store } from "./store.ts";
import { workOf } from "./work.ts";

const LISTED_PATHS = 20;

type PromptParts = {
  goal: Goal;
  todo: Todo;
  agent: Agent;
  action: Action;
  check?: string;
  /** How the check ended before the goal. */
  before?: Checked;
  rules: Baseline["rules"];
  materials: string;
  /** The other todos, and what earlier attempts learned. */
  briefing: string[];
};

const INSTRUCTIONS: Partial<Record<Action, string>> = {
  plan: "There is no plan yet. Look around, then call report with a plan, in which no step only reads or runs tests. If the goal is one small job, just do it.",
  replan: "This keeps failing. Find out why, then call report with a plan that takes another route.",
};

const IN_A_LANE =
  "You work in a private copy of the user's folder. Your changes are merged with other work, and checked in a clean copy. " +
  "What git shows there as uncommitted includes the user's and other agents' work, so do not discard it.";

function planFor(agents: number): string {
  return (
    `Up to ${agents} agents will work at once, each in its own copy. Split the work into steps that change different ` +
    "files and each leave the project working. Put what they share in a first step, and give each step's `after`: " +
    "only the steps that it really needs, or [] for none."
  );
}

/** All that an attempt tells the model. It stands alone, since earlier turns may have left the context. */
export function attemptPrompt(parts: PromptParts): string {
  const { goal, todo, agent, action, check, before, rules, materials, briefing } = parts;
  const guarded = [...rules.globs, ...rules.files];
  const [claiming, otherwise] = isAttached(agent) ? ["Calling submit_work", "instead"] : ["Ending your turn", "first"];
  const lines = [
    `[Longhaul] You are working unattended on the user's goal: ${goal.objective}`,
    todo.text !== goal.objective && assignmentOf(goal, todo, check),
    INSTRUCTIONS[action],
    action === "plan" && widthOf(goal) > 1 && planFor(widthOf(goal)),
    workOf(goal) && IN_A_LANE,
    check
      ? `${claiming} says that it is done. Longhaul then runs this check, which must exit with 0: ${check}`
      : `${claiming} says that it is done. Say what you did and how you know, as it will be verified later.`,
    check &&
      "It also runs with the tests as the user had them, so change an existing test only if the work calls for it: the user then reviews that.",
    before && `Before the goal it ${english(before.ending)}.`,
    check && "Where it already passes, only a new test that fails without your work proves the work.",
    `If it is not done, call report ${otherwise}.`,
    guarded.length > 0 && `Protected (a change fails the attempt and is undone): ${listed(guarded)}`,
    !agent.write_scope.includes(".") && `Change files only in: ${listed(agent.write_scope)}`,
    materials,
    goal.grant?.network === "off" && "The user has turned the network off.",
    Array.isArray(goal.grant?.network) &&
      `The network reaches only ${["package registries", ...goal.grant.network].join(", ")}, by the proxy in HTTPS_PROXY. localhost is your own, apart from ports in that list.`,
    todo.feedback && `\nSince the last attempt:\n${todo.feedback}`,
    todo.feedback && isExcerpt(todo.feedback) && !isAttached(agent) && "Call check_log for the whole output.",
    ...briefing,
  ];
  return lines.filter(Boolean).join("\n");
}

/** The goal's own check comes with the last todo, and may fail on what an earlier one left. */
function assignmentOf(goal: Goal, todo: Todo, check: string | undefined): string {
  if (!goal.check) return `Do only this todo now: ${todo.text}`;
  return check === goal.check && !todo.check
    ? `Do this last todo, and mend whatever else fails the goal's check: ${todo.text}`
    : `Do only this todo now: ${todo.text}\nAfter the last todo, the goal's check must pass: ${goal.check}`;
}

/** The documents that the user has made the goal's authority. Empty if there are none. */
export function materialsOf(store: Store, goal: string): string {
  const documents = store.materials.all("goal = ? ORDER BY id", goal).map(({ title, revision, latest, body }) => {
    const caveat = latest > revision ? "; a newer one is not accepted yet" : "";
    return `The user's document ${JSON.stringify(title)} (revision ${revision}${caveat}) says: ${JSON.stringify(body)}`;
  });
  return documents.join("\n");
}

export function pathList(paths: string[]): Text {
  const first = paths.slice(0, LISTED_PATHS).join(", ");
  const count = paths.length - LISTED_PATHS;
  return count > 0 ? t("goal.more_paths", { first, count }) : first;
}

/** The same in English, for the model. */
export function listed(paths: string[]): string {
  return english(pathList(paths));
}
