import { resolve } from "node:path";
import { resolvePath } from "../../system/index.ts";
import { asks } from "../effects.ts";
import { type Context, countSteps, type Finding, type ProgramCall } from "./context.ts";
import { expandGlobs, kindOf, locate } from "./locate.ts";
import { judgeOperand } from "./operands.ts";
import { literal, unknown, type Word } from "./words.ts";

/** Stands for a folder that only running the command would tell. */
export const UNKNOWN_FOLDER = "$SOMEWHERE";

export function judgeCd({ args }: ProgramCall, context: Context): Finding[] {
  const flag = context.dialect === "cmd" ? /^\/d$/i : /^-([LP]+|-)$/;
  const [target = literal("~"), ...more] = args.filter(({ text }) => !flag.test(text));
  // With another flag, or a second folder, bash may stay where it is.
  const isUnclear = /^(-|\+\d*$)/.test(target.text) || (more.length > 0 && context.dialect !== "cmd");
  return moveTo(isUnclear ? unknown(target.text) : target, context);
}

/** `cd` drops `..` before it follows links, unless told otherwise, so both readings are kept. */
export function moveTo(target: Word, context: Context): Finding[] {
  const { place, scope } = context;
  const isKnown = target.kind === "literal" || target.kind === "glob";
  const named = isKnown
    ? expandGlobs([{ kind: "glob", text: target.text }], context).flatMap(({ text }) => locate(text, context))
    : [`${scope.workdir}/${UNKNOWN_FOLDER}`];
  const folders = [...new Set(named.flatMap((path) => [resolve(path), resolvePath(scope.workdir, path)]))];
  countSteps(context, folders.length);

  const findings = [
    ...judgeOperand(target, "list", context),
    ...folders.flatMap((folder) => judgeOperand(literal(folder), "list", context)),
  ];
  const mayFail = target.kind !== "literal" || folders.some((folder) => kindOf(folder) !== "folder");
  if (mayFail) place.otherwise = [...place.otherwise, ...place.folders];
  place.folders = folders;
  return isKnown ? findings : [...findings, asks("not_understood", target.text)];
}

/** Judges a part that may be skipped, after which neither its `cd` nor its variables can be relied on. */
export function conditionally(context: Context, judge: () => Finding[]): Finding[] {
  const { folders } = context.place;
  const variables = new Map(context.variables);
  const findings = judge();
  if (context.place.folders !== folders) context.place.otherwise = [...context.place.otherwise, ...folders];
  for (const [name, value] of context.variables) {
    if (variables.get(name) !== value) context.variables.set(name, unknown(`$${name}`));
  }
  return findings;
}

/**
 * Call this where what follows runs whether or not the last part succeeded: the shell may then be in any of the
 * folders.
 */
export function mergeBranches({ place }: Context): void {
  if (place.otherwise.length === 0) return;
  place.folders = [...new Set([...place.folders, ...place.otherwise])];
  place.otherwise = [];
}

export function currentFolder({ place }: Context): Word {
  const [only, ...others] = place.folders;
  return only === undefined || others.length > 0 ? unknown("$PWD") : literal(only);
}
