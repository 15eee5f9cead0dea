import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type Effect, type Rule, ruleText } from "../protocol/index.ts";
import { isInside } from "../system/index.ts";
import { hasCode } from "./effects.ts";
import { admits, essentialWords } from "./judge.ts";
import type { WorkArea } from "./paths.ts";

const MOST_RULES = 3;
const LONGEST_RULE = 100;

/** Programs that do one job whatever their arguments, so that their name alone is a narrow enough rule. */
const SINGLE_PURPOSE =
  /^(pytest|tox|mypy|pyright|black|flake8|pylint|jest|vitest|mocha|tsc|tsgo|eslint|prettier|rspec|rubocop|phpunit|ctest)$/;
/** Words that say only that something else is to be run. */
const RUNS_THE_NEXT = /^(run|run-script|exec|dlx|x|compose|tool|-m)$/;
const SUBCOMMAND = /^[a-z][\w:-]*$/i;
const PROJECT_MARKS = [".git", "package.json", "pyproject.toml", "Cargo.toml", "go.mod", "pom.xml"];

/** The narrowest sensible rules under which these effects would not ask again. None, unless that holds for them all. */
export function offerRules(effects: readonly Effect[], scope: WorkArea): Rule[] {
  const rules: Rule[] = [];
  for (const effect of effects) {
    // No lasting rule is offered for what destroys something or changes one named file.
    if (!hasCode(effect, "runs_program", "mcp_tool", "pushes", "publishes", "deploys", "outside_workspace")) return [];
    if (rules.some((rule) => admits(rule, effect))) continue;
    const rule = hasCode(effect, "outside_workspace") ? folderRule(effect, scope) : commandRule(effect);
    if (!rule) return [];
    if (!rules.some((other) => isDeepStrictEqual(other, rule))) rules.push(rule);
    if (rules.length > MOST_RULES) return [];
  }
  return rules;
}

function commandRule(effect: Effect): Rule | undefined {
  const command = essentialWords(effect.command ?? []);
  const fits = (rule: Rule): boolean => {
    const text = ruleText(rule);
    return text !== "" && text.length <= LONGEST_RULE && !text.includes("\n") && admits(rule, effect);
  };
  return [leadingWords(command), command].map((words): Rule => ({ kind: "command", words })).find(fits);
}

/** The program with its subcommands or its script: `npm run build`, `python -m pytest`, `node build.js`. */
function leadingWords(command: string[]): string[] {
  const words = command.slice(0, 1);
  for (const word of command.slice(1)) {
    const last = words.at(-1) ?? "";
    if (SINGLE_PURPOSE.test(last)) return words;
    const isIncomplete = words.length === 1 || RUNS_THE_NEXT.test(last);
    // Without its arguments, `node` or `npm run` would admit anything.
    if (isIncomplete && word.startsWith("-") && word !== "-m") return command;
    if (!isIncomplete && (words.length >= 3 || !SUBCOMMAND.test(word))) return words;
    words.push(word);
  }
  return words;
}

/** The project that holds the path, or else its own folder. Never one that holds the workspace or a home folder. */
function folderRule({ path }: Effect, { workdir, home }: WorkArea): Rule | undefined {
  if (!path || path.startsWith("\\\\")) return undefined;
  const isNarrow = (folder: string): boolean =>
    dirname(folder) !== folder && ![workdir, home, homedir()].some((kept) => isInside(folder, kept));
  const folders: string[] = [];
  for (let folder = path; isNarrow(folder); folder = dirname(folder)) {
    if (existsSync(folder) && statSync(folder).isDirectory()) folders.push(folder);
  }
  const project = folders.find((folder) => PROJECT_MARKS.some((mark) => existsSync(join(folder, mark))));
  const chosen = project ?? folders[0];
  return chosen === undefined ? undefined : { kind: "folder", path: chosen };
}
