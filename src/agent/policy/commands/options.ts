import { setOf, type Word } from "./words.ts";

/** Flags in the manner of getopt. In these lists `-abc` stands for `-a -b -c`. */
export type Grammar = {
  /** Flags that stand alone, or take a value only after `=`. */
  switches?: string;
  /** Flags that take text. */
  values?: string;
  /** Flags that take a file to read. */
  inputs?: string;
  /** Flags that take a file to write. */
  outputs?: string;
  /** The first operand ends the flags, as for a program that runs another. */
  inOrder?: boolean;
};

type Role = "switches" | "values" | "inputs" | "outputs";
type Flag = { name: string; role: Role | "unlisted"; value?: Word | undefined };
export type Options = { flags: Flag[]; operands: Word[] };

const ROLES: readonly Role[] = ["switches", "values", "inputs", "outputs"];
const compiled = new WeakMap<Grammar, Map<string, Role>>();

export function parseOptions(args: readonly Word[], grammar: Grammar): Options {
  const options: Options = { flags: [], operands: [] };
  const rest = [...args];
  for (let word = rest.shift(); word; word = rest.shift()) {
    if (word.text === "--") break;
    if (/^-./s.test(word.text)) {
      options.flags.push(...flagsIn(word, rest, rolesOf(grammar)));
      continue;
    }
    options.operands.push(word);
    if (grammar.inOrder) break;
  }
  return { flags: options.flags, operands: [...options.operands, ...rest] };
}

function flagsIn(word: Word, rest: Word[], roles: Map<string, Role>): Flag[] {
  if (word.text.startsWith("--")) {
    const [name = "", attached] = word.text.split(/=(.*)/s);
    const role = roles.get(name) ?? "unlisted";
    if (attached !== undefined) return [{ name, role, value: { ...word, text: attached } }];
    return [{ name, role, value: takesValue(role) ? nextValue(rest) : undefined }];
  }
  const flags: Flag[] = [];
  for (let at = 1; at < word.text.length; at++) {
    const name = `-${word.text[at]}`;
    const role = roles.get(name) ?? "unlisted";
    const attached = word.text.slice(at + 1);
    if (takesValue(role))
      return [...flags, { name, role, value: attached ? { ...word, text: attached } : nextValue(rest) }];
    flags.push({ name, role });
  }
  return flags;
}

function takesValue(role: Flag["role"]): boolean {
  return role !== "switches" && role !== "unlisted";
}

/** Some values are optional, so what looks like a long flag is judged as one. */
function nextValue(rest: Word[]): Word | undefined {
  return /^--./.test(rest[0]?.text ?? "") ? undefined : rest.shift();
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
