import type { Context, Finding, ProgramCall } from "../context.ts";
import { expandGlobs } from "../locate.ts";
import { judgeOperands } from "../operands.ts";
import { HERE, PIPED, setOf, texts, type Word } from "../words.ts";
import { judgeDelete } from "./deletes.ts";
import { runs } from "./readers.ts";

const BARE = setOf(`( ) ! -not -a -and -o -or -print -print0 -prune -quit -ls -empty -depth -xdev -mount -true -false
  -readable -writable -executable -daystart -E`);
const WITH_VALUE = setOf(`-name -iname -path -ipath -wholename -regex -iregex -regextype -type -xtype -size -perm -user
  -group -maxdepth -mindepth -mtime -mmin -atime -amin -ctime -cmin -newer -newermt -links -lname -printf`);
const RUNS = setOf("-exec -execdir -ok -okdir");

type Term = { name: string; args: Word[] };

function parseFind(args: readonly Word[]): { roots: Word[]; terms: Term[] } {
  const rest = [...args];
  const terms: Term[] = /^-[EHLP]$/.test(rest[0]?.text ?? "")
    ? texts(rest.splice(0, 1)).map((name) => ({ name, args: [] }))
    : [];
  const roots = takeUntil(rest, (word) => /^[-(!]/.test(word.text));
  for (let word = rest.shift(); word; word = rest.shift()) {
    const name = word.text;
    if (RUNS.has(name)) {
      terms.push({ name, args: takeUntil(rest, endsCommand) });
      rest.shift();
    } else {
      terms.push({ name, args: rest.splice(0, WITH_VALUE.has(name) || name.startsWith("-fp") ? 1 : 0) });
    }
  }
  return { roots: roots.length > 0 ? roots : [HERE], terms };
}

function endsCommand({ text }: Word, index: number, words: Word[]): boolean {
  return text === ";" || (text === "+" && words[index - 1]?.text === "{}");
}

function takeUntil(words: Word[], isEnd: typeof endsCommand): Word[] {
  const end = words.findIndex(isEnd);
  return words.splice(0, end < 0 ? words.length : end);
}

export function judgeFind(call: ProgramCall, context: Context): Finding[] {
  const { roots, terms } = parseFind(expandGlobs(call.args, context));
  const unknowns = call.args.filter(({ kind }) => kind === "unknown");
  const findings = terms.flatMap(({ name, args }): Finding[] => {
    if (BARE.has(name) || WITH_VALUE.has(name) || name === "-exec" || texts(unknowns).includes(name)) return [];
    if (name === "-delete") return foundBy(call).flatMap((tree) => judgeDelete(tree, true, context));
    return [runs(`find ${name}`), ...(name.startsWith("-fp") ? judgeOperands(args, "write", context) : [])];
  });
  return [...findings, ...judgeOperands([...roots, ...unknowns], "list", context)];
}

/** The files that a `find` prints or acts on. */
export function foundBy({ args }: ProgramCall): Word[] {
  const { roots, terms } = parseFind(args);
  if (terms.some(({ name }) => name === "-printf")) return [PIPED];
  const names = requiredNames(terms);
  return roots.map((root) => (root.kind === "unknown" ? root : { kind: "tree", text: root.text, names }));
}

/** Names narrow what is found only if they come before any action, and each side of every `-o` has one. */
function requiredNames(terms: Term[]): string[] {
  const sides: string[][] = [[]];
  let acted = false;
  for (const [index, { name, args }] of terms.entries()) {
    const negated = /^(!|-not)$/.test(terms[index - 1]?.name ?? "");
    if (name === "(" && negated) return [];
    if (name === "-o" || name === "-or") sides.push([]);
    acted ||= RUNS.has(name) || /^-(print|delete)/.test(name);
    if (/^-i?name$/.test(name) && !negated && !acted) sides.at(-1)?.push(...texts(args));
  }
  return sides.every((names) => names.length > 0) ? sides.flat() : [];
}

export function commandsRunByFind(call: ProgramCall): ProgramCall[] {
  const commands = parseFind(call.args).terms.filter(({ name }) => RUNS.has(name));
  return commands.map(({ args: [program = PIPED, ...args] }) => ({
    name: program.text,
    args: args.flatMap((word) => fillIn(word, "{}", foundBy(call))),
  }));
}

/** Puts `values` in the place of a placeholder such as `{}`. */
export function fillIn(word: Word, placeholder: string, values: Word[]): Word[] {
  if (word.text === placeholder) return values;
  if (!word.text.includes(placeholder)) return [word];
  return [{ kind: "unknown", text: word.text.replaceAll(placeholder, "$ITEM") }];
}
