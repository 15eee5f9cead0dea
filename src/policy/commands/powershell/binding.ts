import { literal, setOf, type Word } from "../words.ts";
import type { Cmdlet } from "./cmdlets.ts";

/** One argument. A list such as `a, b` has several words. */
export type Argument = { words: Word[]; isParameter: boolean };
export type Bound = { values: Map<string, Word[]>; unlisted: string[] };

const COMMON_VALUES = "erroraction ea warningaction";

/** Gives each argument to its parameter, as PowerShell would: by any unambiguous prefix, then by position. */
export function bind(args: readonly Argument[], cmdlet: Cmdlet): Bound {
  const positional = [...setOf(cmdlet.positional ?? "")];
  const switches = setOf(cmdlet.switches ?? "");
  const names = [...positional, ...setOf(`${cmdlet.values ?? ""} ${COMMON_VALUES}`), ...switches];
  const bound: Bound = { values: new Map(), unlisted: [] };
  const add = (name: string, words: Word[]): unknown =>
    bound.values.set(name, [...(bound.values.get(name) ?? []), ...words]);

  const loose: Word[][] = [];
  const rest = [...args];
  for (let arg = rest.shift(); arg; arg = rest.shift()) {
    const [word = literal(""), ...more] = arg.words;
    if (!arg.isParameter) {
      loose.push(arg.words);
      continue;
    }
    const [typed = "", attached] = word.text.slice(1).split(/:(.*)/s);
    const name = resolveName(typed.toLowerCase(), names);
    if (name === undefined) bound.unlisted.push(word.text);
    else if (attached) add(name, [{ ...word, text: attached }, ...more]);
    else add(name, switches.has(name) && attached === undefined ? [] : (rest.shift()?.words ?? []));
  }

  const open = positional.filter(
    (name) => !bound.values.has(name) && !(name === "path" && bound.values.has("literalpath")),
  );
  for (const [index, words] of loose.entries()) add(open[index] ?? positional.at(-1) ?? "", words);
  return bound;
}

function resolveName(typed: string, names: string[]): string | undefined {
  const candidates = names.includes(typed) ? [typed] : names.filter((name) => name.startsWith(typed));
  return candidates.length === 1 ? candidates[0] : undefined;
}
