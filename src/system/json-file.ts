import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import type * as z from "zod";
import { Failure } from "../protocol/failure.ts";
import { describeIssues } from "../protocol/issues.ts";
import { writeAtomically } from "./atomic-write.ts";
import { decodeText } from "./text.ts";

/** Reads a file that a person may have edited. One that is missing or empty reads as `{}`. */
export async function readJsonFile<T>(path: string, schema: z.ZodType<T>): Promise<T> {
  const { text } = existsSync(path) ? await decodeText(readFileSync(path), {}) : { text: "" };
  const parsed = schema.safeParse(await parseJsonFile(path, text.trim() ? text : "{}"));
  if (!parsed.success) throw new Failure("bad_config", `${path} is not valid: ${describeIssues(parsed.error)}.`);
  return parsed.data;
}

/** Its error names the file, the line and the fault. */
export async function parseJsonFile(path: string, text: string): Promise<unknown> {
  try {
    return JSON.parse(text);
  } catch {
    // Node's own message often has no position, and quotes the text around the fault, which may be a key.
    throw new Failure("bad_config", `${path} is not valid JSON${await describeJsonFault(text)}`);
  }
}

/** Only the owner can read the file. */
export function writeJsonFile(path: string, value: unknown): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeAtomically(path, `${JSON.stringify(value, null, 2)}\n`, 0o600);
}

const REMEDIES: Record<string, string> = {
  InvalidCommentToken: "JSON has no comments, so take this one out.",
  InvalidEscapeCharacter: "Write each \\ in a path as / or \\\\.",
  InvalidUnicode: "Write each \\ in a path as / or \\\\.",
  UnexpectedEndOfString: 'A closing " is missing.',
  CommaExpected: "A comma is missing before this.",
  ColonExpected: "A colon is missing before this.",
  CloseBraceExpected: "A closing } is missing.",
  CloseBracketExpected: "A closing ] is missing.",
  InvalidSymbol:
    'JSON has no such word or sign. Text goes in straight double quotes ("), and punctuation is half-width.',
};

/** The end of a sentence that says where the first fault is and how to mend it. It quotes none of the text. */
async function describeJsonFault(text: string): Promise<string> {
  const { visit, printParseErrorCode } = await import("jsonc-parser");
  let first: string | undefined;

  function onError(code: number, offset: number, _length: number, line: number, column: number): void {
    const followsLastItem = /[}\]]/.test(text.charAt(offset)) && text.slice(0, offset).trimEnd().endsWith(",");
    const remedy = followsLastItem ? "Take out the comma after the last item." : REMEDIES[printParseErrorCode(code)];
    first ??= ` at line ${line + 1}, column ${column + 1}. ${remedy ?? "Mend it or move it away."}`;
  }

  visit(text, { onError }, { disallowComments: true });
  return first ?? ". Mend it or move it away.";
}
