import type { Call, Context, Finding } from "../context.ts";
import { expandGlobs } from "../locate.ts";
import { judgeOperands } from "../operands.ts";
import { tableOf, texts } from "../words.ts";

/**
 * Cargo, rustc, go, yarn, pnpm, mvn and gradle are left out: a file in the project can make them fetch or run another
 * program before they answer.
 */
const VERSION_FLAGS = tableOf<RegExp>({
  "node npm": /^(-v|--version)$/,
  "python python3 py pip pip3": /^(-V|--version)$/,
  "java javac": /^--?version$/,
  "gcc g++ clang make cmake": /^--version$/,
});

/** The first argument with which an archiver only lists an archive. */
const LISTING_FLAGS = tableOf<RegExp>({
  tar: /^-?[vzjJ]*t[vzjJ]*f$/,
  jar: /^-?tv?f$/,
  unzip: /^-l$/,
});

/** Judges the forms in which a program that can write only answers a question. Undefined for any other call. */
export function judgeQuery({ name, args }: Call, context: Context): Finding[] | undefined {
  const [flag, ...operands] = args;
  if (flag?.kind !== "literal") return undefined;
  if (operands.length === 0) return VERSION_FLAGS.get(name)?.test(flag.text) ? [] : undefined;
  if (!LISTING_FLAGS.get(name)?.test(flag.text)) return undefined;
  // `@file` holds more arguments, and tar reaches `host:file` by a remote shell.
  const arePaths = texts(expandGlobs(operands, context)).every((text) => !/^[-@]|:/.test(text));
  return arePaths ? judgeOperands(operands, "read", context) : undefined;
}
