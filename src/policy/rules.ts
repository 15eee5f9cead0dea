import { existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { type Effect, Failure, type Rule, ruleSchema, type Text, t } from "../protocol/index.ts";
import { readJsonFile, type Scope, whileEditing, workspaceState, writeJsonFile } from "../system/index.ts";

const fileSchema = z.object({ version: z.literal(1).default(1), rules: z.array(ruleSchema).default([]) });

/** Rules lie in the home folder, where neither a command nor a cloned repository can write one. */
function rulesFile(scope: Scope): string {
  return join(workspaceState(scope), "rules.json");
}

export async function savedRules(scope: Scope): Promise<Rule[]> {
  return (await readJsonFile(rulesFile(scope), fileSchema)).rules;
}

export function saveRules(scope: Scope, added: readonly Rule[]): Promise<void> {
  return whileEditing(scope.home, async () => {
    const others = (await savedRules(scope)).filter((rule) => !added.some((each) => isDeepStrictEqual(each, rule)));
    writeJsonFile(rulesFile(scope), { version: 1, rules: [...others, ...added] });
  });
}

/** False if there was no such rule. */
export function forgetRule(scope: Scope, rule: Rule): Promise<boolean> {
  return whileEditing(scope.home, async () => {
    const rules = await savedRules(scope);
    const kept = rules.filter((each) => !isDeepStrictEqual(each, rule));
    if (kept.length < rules.length) writeJsonFile(rulesFile(scope), { version: 1, rules: kept });
    return kept.length < rules.length;
  });
}

/** The rules in force. `refresh` takes up what was saved or removed since, so that it holds for the turn's next call. */
export type Rules = {
  refresh(): Promise<void>;
  all(): readonly Rule[];
  folders(): string[];
  /** The rules that would keep these effects from asking again. */
  offer(effects: readonly Effect[]): Promise<Rule[]>;
  save(rules: readonly Rule[]): Promise<void>;
};

/** `given` hold beside the saved ones, without being saved. */
export function watchRules(scope: Scope, given: readonly Rule[] = []): Rules {
  const file = rulesFile(scope);
  let rules = given;
  let version: string | undefined;

  async function refresh(): Promise<void> {
    const stats = statSync(file, { throwIfNoEntry: false });
    const current = stats && `${stats.ino} ${stats.ctimeMs} ${stats.size}`;
    if (current === version) return;
    rules = [...given, ...(await savedRules(scope))];
    version = current;
  }

  return {
    refresh,
    offer: async (effects) =>
      (await import("./offers.ts")).offerRules(effects, { workdir: scope.workspace, home: scope.home }),
    save: (added) => saveRules(scope, added).then(refresh),
    all: () => rules,
    // If a link has replaced the folder, it leads somewhere that the person never allowed.
    folders: () =>
      rules.flatMap((rule) => (rule.kind === "folder" && realFolder(rule.path) === rule.path ? rule.path : [])),
  };
}

const WORD = /(?:"[^"]*"|'[^']*'|[^\s"'])+/g;
const QUOTED = /"([^"]*)"|'([^']*)'/g;
const SPELLED_AS_PATH = /^(\.\.?|~)$|^[a-z]:|[\\/]/i;

/** A rule as a person types it: the start of one command, an MCP tool's name, or the path of a folder. */
export function parseRule(typed: string, cwd: string): Rule {
  const text = typed.trim();
  const refuse = (why: Text): never => {
    throw new Failure("bad_input", t("rule.invalid", { rule: text, why }));
  };
  const folder = SPELLED_AS_PATH.test(text) ? realFolder(absolutePath(text, cwd)) : undefined;
  if (folder === realFolder(homedir()) && folder) refuse(t("rule.home_folder"));
  if (folder) return parseFolder(text, cwd);
  const bare = text.replace(QUOTED, "");
  if (!text) refuse(t("rule.empty"));
  if (/["']/.test(bare)) refuse(t("rule.open_quote"));
  if (/[;&|<>$`()\n]/.test(bare)) refuse(t("rule.several_commands"));
  if (bare.includes("*")) refuse(t("rule.wildcard"));
  if (/^\w+=/.test(bare)) refuse(t("rule.variable"));
  if (SPELLED_AS_PATH.test(text) && !/[\s"']/.test(text) && !existsSync(absolutePath(text, cwd)))
    refuse(t("rule.no_folder"));
  return { kind: "command", words: (text.match(WORD) ?? []).map((word) => word.replace(QUOTED, "$1$2")) };
}

export function parseFolder(typed: string, cwd: string): Rule {
  const path = realFolder(absolutePath(typed, cwd));
  if (!path) throw new Failure("bad_input", t("rule.not_a_folder", { path: typed }));
  if (dirname(path) === path) throw new Failure("bad_input", t("rule.whole_disk", { path: typed }));
  return { kind: "folder", path };
}

export function absolutePath(typed: string, cwd: string): string {
  return resolve(cwd, typed.replace(/^"(.*)"$/, "$1").replace(/^~(?=$|[\\/])/, homedir));
}

function realFolder(path: string): string | undefined {
  try {
    return statSync(path).isDirectory() ? realpathSync.native(path) : undefined;
  } catch {
    return undefined;
  }
}
