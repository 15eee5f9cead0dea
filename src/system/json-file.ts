import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import type * as z from "zod";
import { Failure, issuesIn, type Text, t } from "../protocol/index.ts";
import { writeAtomically } from "./atomic-write.ts";
import { decodeText } from "./text.ts";

/** Reads a file that a person may have edited. One that is missing or empty reads as `{}`. */
export async function readJsonFile<T>(path: string, schema: z.ZodType<T>): Promise<T> {
  const { text } = existsSync(path) ? await decodeText(readFileSync(path), {}) : { text: "" };
  const parsed = schema.safeParse(await parseJsonFile(path, text.trim() ? text : "{}"));
  if (!parsed.success)
    throw new Failure("bad_config", t("file.invalid", { path, issues: issuesIn(parsed.error) }), {
      cause: parsed.error,
    });
  return parsed.data;
}

/** Its error names the file, the line and the fault. */
export async function parseJsonFile(path: string, text: string): Promise<unknown> {
  try {
    return JSON.parse(text);
  } catch {
    // Node's own message often has no position, and quotes the text around the fault, which may be a key.
    throw new Failure("bad_config", await describeJsonFault(path, text));
  }
}

/** Only the owner can read the file. */
export function writeJsonFile(path: string, value: unknown): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeAtomically(path, `${JSON.stringify(value, null, 2)}\n`, 0o600);
}

const REMEDIES: Record<string, Text> = {
  InvalidCommentToken: t("json.comment"),
  InvalidEscapeCharacter: t("json.backslash"),
  InvalidUnicode: t("json.backslash"),
  UnexpectedEndOfString: t("json.unclosed", { sign: '"' }),
  CommaExpected: t("json.comma"),
  ColonExpected: t("json.colon"),
  CloseBraceExpected: t("json.unclosed", { sign: "}" }),
  CloseBracketExpected: t("json.unclosed", { sign: "]" }),
  InvalidSymbol: t("json.symbol"),
};

/** Says where the first fault is and how to fix it. It quotes none of the text. */
async function describeJsonFault(path: string, text: string): Promise<Text> {
  const { visit, printParseErrorCode } = await import("jsonc-parser");
  let first: Text | undefined;

  function onError(code: number, offset: number, _length: number, line: number, column: number): void {
    const followsLastItem = /[}\]]/.test(text.charAt(offset)) && text.slice(0, offset).trimEnd().endsWith(",");
    const remedy = followsLastItem ? t("json.trailing_comma") : REMEDIES[printParseErrorCode(code)];
    first ??= [t("json.invalid_at", { path, line: line + 1, column: column + 1 }), remedy ?? t("json.mend")];
  }

  visit(text, { onError }, { disallowComments: true });
  return first ?? [t("json.invalid", { path }), t("json.mend")];
}
