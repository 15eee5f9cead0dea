import { createInterface } from "node:readline";
import * as z from "zod";
import {
  absolutePath,
  createTemporary,
  forgetRule,
  judge,
  mostSevere,
  needsOwnApproval,
  parseRule,
  savedRules,
  saveRules,
  watchRules,
  withTemporary,
} from "../../policy/index.ts";
import {
  configSchema,
  describeIssues,
  describeReason,
  type Effect,
  Failure,
  type Mode,
  type Rule,
  reportOf,
  ruleText,
  type ShellKind,
} from "../../protocol/index.ts";
import { realWorkspace, shellEffects, shellKind } from "../../session/index.ts";
import type { Scope } from "../../system/index.ts";
import { homeFolder, loadConfig } from "../../system/index.ts";
import { EXIT } from "../exit.ts";
import { printable } from "../terminal.ts";

type Options = { workspace: string; shell?: ShellKind; stdin?: boolean; mode?: Mode; json?: boolean };

const lineSchema = z.object({ shell: configSchema.shape.shell, command: z.string() });

function scopeOf({ workspace }: Options): Scope {
  return { workspace: realWorkspace(workspace), home: homeFolder() };
}

export async function check(options: Options, ...words: string[]): Promise<number> {
  if (Boolean(options.stdin) === words.length > 0) throw new Failure("bad_input", "Give either a command or --stdin.");
  const scope = scopeOf(options);
  const defaultShell = options.shell ?? shellKind(await loadConfig(scope.home));
  const temporary = createTemporary({ home: scope.home });
  const rules = watchRules(scope);
  await rules.refresh();
  const area = { workdir: scope.workspace, home: scope.home, folders: rules.folders() };

  async function print({ command, shell = defaultShell }: z.infer<typeof lineSchema>): Promise<void> {
    const found = await shellEffects({ command }, shell, area);
    const effects = await withTemporary(found, temporary, area);
    const worst = mostSevere(effects);
    const grant = { changes: "none", readable: new Set<string>() } as const;
    const { outcome } = judge(effects, { mode: options.mode ?? "ask", rules: rules.all(), grant });
    const result = {
      class: worst.class,
      reason: worst.class === "read" ? "only reads" : describeReason(worst.reason),
      always_asks: worst.class === "write" && needsOwnApproval(worst),
      verdict: ["reads", "covered", "rule"].includes(outcome) ? "runs" : outcome,
      effects: effects.flatMap(describeEffect),
    };
    console.log(JSON.stringify(result));
  }

  if (!options.stdin) await print({ command: words.join(" ") });
  else for await (const line of numberedLines()) await print(line);
  return EXIT.done;
}

function describeEffect(effect: Effect): object[] {
  const { path, command } = effect;
  return effect.class === "read" ? [] : [{ ...effect.reason, path, command }];
}

async function* numberedLines(): AsyncGenerator<z.infer<typeof lineSchema>> {
  let number = 0;
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Number.POSITIVE_INFINITY })) {
    number++;
    if (!line.trim()) continue;
    try {
      yield lineSchema.parse(JSON.parse(line.trim()));
    } catch (error) {
      const fault = error instanceof z.ZodError ? describeIssues(error) : reportOf(error).message;
      throw new Failure("bad_input", `Line ${number} is not {"shell", "command"} in JSON: ${fault}.`);
    }
  }
}

export async function list(options: Options): Promise<number> {
  const scope = scopeOf(options);
  const rules = await savedRules(scope);
  if (options.json) console.log(JSON.stringify(rules));
  else if (rules.length === 0)
    console.log(`${printable(scope.workspace)} has no rules. Add one: longhaul policy allow "npm test"`);
  else for (const rule of rules) console.log(printable(`${rule.kind.padEnd(7)}  ${ruleText(rule)}`));
  return EXIT.done;
}

export async function allow(options: Options, ...words: string[]): Promise<number> {
  const scope = scopeOf(options);
  const rule = parseRule(typedRule(words), process.cwd());
  await saveRules(scope, [rule]);
  const meaning = rule.kind === "folder" ? "counts as part of" : "runs without asking in";
  console.log(printable(`${ruleText(rule)} now ${meaning} ${scope.workspace}.`));
  return EXIT.done;
}

export async function forget(options: Options, ...words: string[]): Promise<number> {
  const scope = scopeOf(options);
  const text = typedRule(words);
  // A folder that is gone can no longer be told from a command by looking at it.
  const gone: Rule = { kind: "folder", path: absolutePath(text, process.cwd()) };
  const isForgotten = (await forgetRule(scope, gone)) || (await forgetRule(scope, parseRule(text, process.cwd())));
  if (!isForgotten) throw new Failure("not_found", `There is no rule "${text}". List them with: longhaul policy rules`);
  console.log(printable(`Forgot ${text}.`));
  return EXIT.done;
}

/** One argument is the rule's whole text. Of several, each is one word. */
function typedRule(words: string[]): string {
  return words.length === 1 ? words.join("") : ruleText({ kind: "command", words });
}
