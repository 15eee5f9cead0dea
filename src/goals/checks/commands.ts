import { type Command, type For, forEachChild, parse, type SyntaxNode } from "unbash";
import type { Pipeline, Value } from "../../policy/index.ts";
import { parsePowerShell } from "../../policy/index.ts";

/** `judges` is false when something else reads its output, so that it is being tested and is not the test. */
export type Call = { words: string[]; judges: boolean };

/** What each variable of the enclosing `for` loops stands for, by the ways that it is spelled. */
type Loops = ReadonlyMap<string, string[]>;

/** Every simple command in a shell text, in order. PowerShell that is also valid bash reads the same in both. */
export function callsIn(source: string): Call[] {
  if (process.platform !== "win32") return bashCalls(source);
  const slashed = source.replaceAll("\\", "/");
  return isValidBash(slashed) ? bashCalls(slashed) : powerShellCalls(parsePowerShell(slashed).body);
}

function powerShellCalls(body: Pipeline[]): Call[] {
  return body.flatMap(({ stages }) =>
    stages.flatMap((stage) => {
      const values = stage.kind === "command" ? [stage.name, ...stage.args] : stage.values;
      const nested = values.flatMap((value) => (value.kind === "group" ? powerShellCalls(value.body) : []));
      if (stage.kind !== "command") return nested;
      return [...nested, { words: values.map(spellingOf), judges: stage === stages.at(-1) }];
    }),
  );
}

/** What is known only when it runs becomes `$`, as in a word of bash. */
function spellingOf(value: Value): string {
  return value.kind === "text" ? value.pieces.map((piece) => (typeof piece === "string" ? piece : "$")).join("") : "$";
}

function bashCalls(source: string): Call[] {
  const calls: Call[] = [];

  function visit(node: SyntaxNode, judges: boolean, loops: Loops): void {
    if (node.type === "Command") calls.push(...spellingsOf(wordsOf(node), loops).map((words) => ({ words, judges })));
    const last = node.type === "Pipeline" ? node.commands.at(-1) : undefined;
    const isRead = node.type === "CommandExpansion" || node.type === "ProcessSubstitution";
    const inner = node.type === "For" ? withLoop(loops, node) : loops;
    forEachChild(node, (child) => visit(child, judges && !isRead && (!last || child === last), inner));
  }

  visit(parse(source), true, new Map());
  return calls;
}

export function isValidBash(source: string): boolean {
  return !parse(source).errors?.length;
}

/** `sh < check.sh` runs the same as `sh check.sh`. */
function wordsOf({ name, args, redirects }: Command): string[] {
  if (!name) return [];
  const input = redirects.flatMap((redirect) =>
    redirect.type === "Redirect" && redirect.operator === "<" && redirect.target ? [redirect.target] : [],
  );
  return [name, ...(args.length > 0 ? args : input)]
    .map((word) => (word.type === "Word" ? word.value : word.text))
    .map((word) => word.replace(/^(\$\{?PWD\}?|\$\(pwd\))\//, "./"));
}

function withLoop(loops: Loops, { name, wordlist = [] }: For): Loops {
  const items = wordlist.map(({ value }) => value);
  return new Map([...loops, [`$${name.value}`, items], [`\${${name.value}}`, items]]);
}

/** The command once for each item of the loop whose variable it uses. */
function spellingsOf(words: string[], loops: Loops): string[][] {
  if (words.length === 0) return [];
  const variable = words.find((word) => loops.has(word)) ?? "";
  return loops.get(variable)?.map((item) => words.map((word) => (word === variable ? item : word))) ?? [words];
}
