import { basename } from "node:path";
import type { MarkdownReader, Message, ToolCall, ToolMessage } from "../../protocol/index.ts";
import {
  blocksOf,
  callsOf,
  escapePattern,
  isBackground,
  personsWordsIn,
  reasoningIn,
  splitFiles,
} from "../../protocol/index.ts";

// What the conversation shows of a message. Searches look there, and not in what the model was sent.

export type LineFilter = (line: Buffer) => boolean;

const BY_MODEL = Buffer.from('"role":"assistant"');
/** What Markdown may have between two letters that it shows side by side. */
const INLINE_MARKUP = /\]\([^)]{0,2000}\)+|[*_~`[\]]/g;

/** All of it, once unfolded. */
export function shownTexts(message: Message, read: MarkdownReader): string[] {
  if (message.role === "tool") return resultTexts(message);
  const said = saidTexts(message, read);
  if (message.role === "user") return message.skill ? [...said, message.skill.body] : said;
  return [reasoningIn(blocksOf(message)), ...said, ...callsOf(message).flatMap(argumentsOf)];
}

/** The exchange alone, without the work. */
export function saidTexts(message: Message, read: MarkdownReader): string[] {
  if (message.role === "assistant") return read(message.content);
  if (message.role === "tool") return [personsWordsIn(message) ?? ""];
  if (isBackground(message)) return [];
  const { words, paths } = splitFiles(message.content);
  return [...paths.map((path) => basename(path)), words];
}

export function resultTexts(result: ToolMessage): string[] {
  return [personsWordsIn(result) ?? (result.synthetic === "denied" ? "" : result.content)];
}

export function argumentsOf(call: ToolCall): string[] {
  return valuesOf(JSON.parse(call.arguments));
}

function valuesOf(value: unknown): string[] {
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(valuesOf) : [String(value)];
}

/** Spares parsing the lines that lack even the longest part of the query that JSON leaves as it is. */
export function mayHold(query: string): LineFilter {
  const longest = longestPart(query, /["\\/\p{Cc}]/u);
  const pattern = new RegExp(escapePattern(longest), "i");
  // Some models write their calls' arguments with every character past ASCII escaped.
  if (/\P{ASCII}|[<>&]/u.test(longest)) return (line) => line.includes("\\\\u") || pattern.test(line.toString());
  return (line) => pattern.test(line.toString("latin1"));
}

/** Like `mayHold`, but it also passes the answers in which markup may break the query up. */
export function mayShow(query: string): LineFilter {
  const holds = mayHold(query);
  const word = new RegExp(longestPart(query, /[^\p{L}\p{N}]/u), "i");
  const hasWord = (source: string): boolean => word.test(source) || word.test(source.replace(INLINE_MARKUP, ""));
  return (line) => holds(line) || (line.includes(BY_MODEL) && hasWord(line.toString()));
}

function longestPart(text: string, separator: RegExp): string {
  return text.split(separator).sort((a, b) => b.length - a.length)[0] ?? "";
}
