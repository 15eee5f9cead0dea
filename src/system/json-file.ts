import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import type * as z from "zod";
import { Failure } from "../protocol/failure.ts";
import { describeIssues } from "../protocol/issues.ts";
import { writeAtomically } from "./atomic-write.ts";
import { describeJsonFault } from "./json-fault.ts";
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
