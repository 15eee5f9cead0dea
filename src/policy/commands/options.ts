import { setOf, type Word } from "./words.ts";

/** Flags in the manner of getopt. In these lists `-abc` stands for `-a -b -c`. */
export type Grammar = {
  /** Flags that stand alone, or take a value only after `=`. */
  switches?: string;
  /** Flags that take text. */
  values?: string;
  /** Flags that take text in every version of the program, so it may start with a dash. */
  dashed?: string;
  /** Flags that take a file to read. */
  inputs?: string;
  /** Flags that take a file to write. */
  outputs?: string;
  /** Flags that take text when it is joined on, as in `-U5`. Alone, they must be listed as switches. */
  joined?: string;
  /** Flags that take two words. */
  pairs?: string;
  /** The first operand ends the flags, as for a program that runs another. */
  inOrder?: boolean;
};

type Role = "switches" | "values" | "dashed" | "pairs" | "inputs" | "outputs";
type Flag = { name: string; role: Role | "unlisted"; value?: Word | undefined };
export type Options = { flags: Flag[]; operands: Word[] };

const ROLES: readonly Role[] = ["switches", "values", "dashed", "pairs", "inputs", "outputs"];
const compiled = new WeakMap<Grammar, Map<string, Role>>();

export function parseOptions(args: readonly Word[], grammar: Grammar): Options {
  const options: Options = { flags: [], operands: [] };
  const rest = [...args];
  for (let word = rest.shift(); word; word = rest.shift()) {
    if (word.text === "--") break;
    if (/^-./s.test(word.text)) {
      options.flags.push(...flagsIn(word, rest, grammar));
      continue;
    }
    options.operands.push(word);
    if (grammar.inOrder) break;
  }
  return { flags: options.flags, operands: [...options.operands, ...rest] };
}

function flagsIn(word: Word, rest: Word[], grammar: Grammar): Flag[] {
  const roles = rolesOf(grammar);
  if (word.text.startsWith("--")) {
    const [name = "", attached] = word.text.split(/=(.*)/s);
    if (attached === undefined) return [flagWithNext(name, roles.get(name), rest)];
    return [{ name, role: joinedRole(name, grammar) ?? "unlisted", value: { ...word, text: attached } }];
  }
  const flags: Flag[] = [];
  for (let at = 1; at < word.text.length; at++) {
    const name = `-${word.text[at]}`;
    const attached = word.text.slice(at + 1);
    const role = joinedRole(name, grammar);
    if (attached && takesValue(role)) return [...flags, { name, role, value: { ...word, text: attached } }];
    flags.push(flagWithNext(name, roles.get(name), rest));
  }
  return flags;
}

function joinedRole(name: string, grammar: Grammar): Role | undefined {
  return grammar.joined && flagNames(grammar.joined).includes(name) ? "values" : rolesOf(grammar).get(name);
}

function takesValue(role: Role | undefined): role is Role {
  return role !== undefined && role !== "switches";
}

/** Some version of the program may take a value such as `-o` or `--long` for a flag, so that is not understood. */
function flagWithNext(name: string, role: Role | undefined, rest: Word[]): Flag {
  if (!takesValue(role)) return { name, role: role ?? "unlisted" };
  const value = rest.splice(0, role === "pairs" ? 2 : 1).at(-1);
  const mayBeFlag = role !== "dashed" && /^-(-.|[a-z])/i.test(value?.text ?? "");
  return { name, role: mayBeFlag ? "unlisted" : role, value };
}

function rolesOf(grammar: Grammar): Map<string, Role> {
  const roles =
    compiled.get(grammar) ??
    new Map(ROLES.flatMap((role) => flagNames(grammar[role] ?? "").map((name) => [name, role] as const)));
  compiled.set(grammar, roles);
  return roles;
}

function flagNames(list: string): string[] {
  return [...setOf(list)].flatMap((entry) =>
    entry.startsWith("--") ? [entry] : [...entry.slice(1)].map((letter) => `-${letter}`),
  );
}

export function flagsNamed({ flags }: Options, list: string): Flag[] {
  const names = flagNames(list);
  return flags.filter((flag) => names.includes(flag.name));
}

export function hasFlag(options: Options, list: string): boolean {
  return flagsNamed(options, list).length > 0;
}

export function valuesOf(options: Options, list: string): Word[] {
  return flagsNamed(options, list).flatMap((flag) => flag.value ?? []);
}
