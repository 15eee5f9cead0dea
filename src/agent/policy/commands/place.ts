import { resolve } from "node:path";
import { resolvePath } from "../../../system/paths.ts";
import { asks } from "../effects.ts";
import { type Call, type Context, type Finding, spend } from "./context.ts";
import { expandGlobs, kindOf, locate } from "./locate.ts";
import { judgeOperand } from "./operands.ts";
import { literal, unknown, type Word } from "./words.ts";

/** Stands for a folder that only running the command would tell. */
export const SOMEWHERE = "$SOMEWHERE";

export function judgeCd({ args }: Call, context: Context): Finding[] {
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
    : [`${scope.workspace}/${SOMEWHERE}`];
  const folders = [...new Set(named.flatMap((path) => [resolve(path), resolvePath(scope.workspace, path)]))];
  spend(context, folders.length);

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
export function perhaps(context: Context, judge: () => Finding[]): Finding[] {
  const { folders } = context.place;
  const variables = new Map(context.variables);
  const findings = judge();
  if (context.place.folders !== folders) context.place.otherwise = [...context.place.otherwise, ...folders];
  for (const [name, value] of context.variables) {
    if (variables.get(name) !== value) context.variables.set(name, unknown(`$${name}`));
  }
  return findings;
}

/** What comes next runs whether or not the last part succeeded. */
export function settle({ place }: Context): void {
  if (place.otherwise.length === 0) return;
  place.folders = [...new Set([...place.folders, ...place.otherwise])];
  place.otherwise = [];
}

export function currentFolder({ place }: Context): Word {
  const [only, ...others] = place.folders;
  return only === undefined || others.length > 0 ? unknown("$PWD") : literal(only);
}
