import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import type * as acp from "@agentclientprotocol/sdk";
import { applyPatch } from "diff";
import { ourNameFor, pathOf, type ToolCall, targetOf } from "../protocol/index.ts";
import { startOf } from "../session/index.ts";
import { decodeText, type Fields, fieldsOf, parseJson, textOf } from "../system/index.ts";
import { isBinary, MEGABYTE } from "../workspace/index.ts";

const KINDS = new Map<string, acp.ToolKind>([
  ["read_file", "read"],
  ["list_dir", "read"],
  ["recall", "read"],
  ["skill", "read"],
  ["search", "search"],
  ["glob", "search"],
  ["write_file", "edit"],
  ["write_document", "edit"],
  ["edit_file", "edit"],
  ["remember", "edit"],
  ["delete_file", "delete"],
  ["shell", "execute"],
  ["shell_job", "execute"],
  ["web_search", "fetch"],
  ["web_fetch", "fetch"],
  ["tasks", "think"],
  ["subagent", "think"],
]);

const TITLE_CHARS = 200;
const MAX_DIFF_BYTES = 2 * MEGABYTE;

/** A file at one moment. It is null if there is no such file, and undefined if it cannot be shown. */
export type FileState = Buffer | null | undefined;

/** A call's row in the editor. */
export function rowOf(call: ToolCall, workspace: string): acp.ToolCall {
  const args = argumentsOf(call);
  const kind = KINDS.get(ourNameFor(call.name)) ?? "other";
  const target = startOf(targetOf(call).replace(/\s+/g, " "), TITLE_CHARS);
  const path = kind === "other" ? undefined : pathOf(call);
  const line = Number.isInteger(args.offset) && Number(args.offset) > 0 ? Number(args.offset) : undefined;
  return {
    toolCallId: call.id,
    title: ourNameFor(call.name) === "shell" && target ? target : `${call.name} ${target}`.trim(),
    kind,
    locations: path ? [{ path: resolve(workspace, path), line }] : [],
    rawInput: args,
  };
}

export function fileState(path: string): FileState {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return null;
    const bytes = stats.isFile() && stats.size <= MAX_DIFF_BYTES ? readFileSync(path) : undefined;
    return bytes && !isBinary(bytes) ? bytes : undefined;
  } catch {
    return undefined;
  }
}

/** The whole file before and after, from which an editor numbers the lines. */
export async function diffBetween(
  path: string,
  before: FileState,
  after: FileState,
): Promise<acp.ToolCallContent | undefined> {
  if (before === undefined || after === undefined) return undefined;
  const [oldText, newText] = await Promise.all([textIn(before), textIn(after)]);
  return oldText === newText ? undefined : { type: "diff", path, oldText, newText: newText ?? "" };
}

/** The same for a write that awaits approval, if the file is the one that the unified diff was made from. */
export async function proposedDiff(path: string, unified: string): Promise<acp.ToolCallContent | undefined> {
  const before = fileState(path);
  if (before === undefined || !unified.startsWith("--- ")) return undefined;
  const oldText = await textIn(before);
  const newText = applyPatch(oldText ?? "", unified);
  return newText === false ? undefined : { type: "diff", path, oldText, newText };
}

/** What the call itself tells of its change, for when the file has moved on, is too large or lies in a copy. */
export function diffInArguments(path: string, call: ToolCall, isNew: boolean): acp.ToolCallContent | undefined {
  const { find, replacement, content } = argumentsOf(call);
  if (typeof find === "string") return { type: "diff", path, oldText: find, newText: textOf(replacement) };
  return isNew && typeof content === "string" ? { type: "diff", path, oldText: null, newText: content } : undefined;
}

function argumentsOf(call: ToolCall): Fields {
  return fieldsOf(parseJson(call.arguments));
}

async function textIn(bytes: Buffer | null): Promise<string | null> {
  return bytes && (await decodeText(bytes)).text.replaceAll("\r\n", "\n");
}
