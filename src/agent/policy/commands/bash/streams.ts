import type { Call } from "../context.ts";
import { foundBy } from "../programs/find.ts";
import { PIPED, texts, type Word } from "../words.ts";

/** Calls that pass on some of their input's lines unchanged, and add none. */
const FILTER = /^((head|tail)( -n)?( -?\d+)?|sort( -[ruzV]+)?|uniq|grep( -[viEF]+)* [^-\s]\S*)$/;

/** What a call sends down a pipe, where that can be told: to `xargs` it is arguments, and to a shell a script. */
export function outputOf(call: Call): Word[] {
  if (call.name === "find" && !texts(call.args).some((text) => /^-(exec|ls)/.test(text))) return foundBy(call);
  if (call.name === "echo" && !call.args[0]?.text.startsWith("-")) return call.args;
  const listed = call.input?.every(({ kind }) => kind === "tree") && call.args.every(({ kind }) => kind === "literal");
  return listed && FILTER.test([call.name, ...texts(call.args)].join(" ")) ? (call.input ?? []) : [PIPED];
}
