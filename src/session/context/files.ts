// Which calls hold the latest text of each file. A file is known by a call's `path`, whichever tool made the call, so
// the tools of MCP servers, extensions and other runtimes count like our own.
import { resolve } from "node:path";
import { pathOf, type ToolCall } from "../../protocol/index.ts";
import { fieldsOf, parseJson, textOf } from "../../system/index.ts";
import { type Exchange, exchangesOf, REPLACED_TEXT, type Step } from "./steps.ts";

export type FilesInPlay = {
  /** For each file, the last touched first: the calls that give its latest text, newest first. */
  files: Exchange[][];
  /** The ids of the calls whose text a later one repeats or replaces. */
  superseded: Set<string>;
  /** The steps that were looked at, and name a file. */
  touching: Step[];
};

/** A call is superseded once later ones hold this much of its text. The rest is most likely what has changed. */
const REPEATED_SHARE = 0.9;
/** An edit that writes less tells what it took out, more than what the file now holds. */
const TELLING_CHARS = 20;
export const STEPS_IN_USE = 140;
/** So that a cut stays quick, it looks back over only so many times the text that it could keep. */
const LOOK_BACK = 8;
const WRITTEN_TEXT = /^(new|replace)|(content|text)$/i;
const LINE_NUMBER = /^\s*\d+[\t:|→]/;

/** Replies whose calls name no file. Each cut would otherwise parse their arguments again. */
const fileless = new WeakSet<Step["lead"]>();

/** Stops at the file that takes their text past `enough` characters. */
export function filesInPlay(steps: readonly Step[], workdir: string, enough: number): FilesInPlay {
  const touched = byFile(steps, workdir, enough * LOOK_BACK);
  const found: FilesInPlay = { files: [], superseded: new Set(), touching: touched.flat().map(({ step }) => step) };
  let chars = 0;
  for (const touches of touched) {
    if (chars > enough) break;
    const current = latestText(touches);
    found.files.push([...current]);
    for (const touch of touches) {
      if (current.has(touch)) chars += charsIn(touch);
      else found.superseded.add(touch.call.id);
    }
  }
  return found;
}

/**
 * The files that the model is likely to come back to: those that it touched lately, if they fit in `space`. If they do
 * not, it is reading through many, and only those that it changed count.
 */
export function filesInUse(files: Exchange[][], newestFirst: readonly Step[], space: number): Exchange[][] {
  const lately = new Set(newestFirst.slice(0, STEPS_IN_USE));
  const touched = files.filter(([last]) => last && lately.has(last.step));
  const chars = touched.flat().reduce((sum, exchange) => sum + charsIn(exchange), 0);
  return chars <= space ? touched : touched.filter((calls) => calls.some(isChange));
}

function charsIn({ call, result }: Exchange): number {
  return call.arguments.length + result.content.length;
}

function byFile(steps: readonly Step[], workdir: string, mostChars: number): Exchange[][] {
  const files = new Map<string, Exchange[]>();
  let chars = 0;
  for (const step of steps.toReversed()) {
    if (chars > mostChars) break;
    if (fileless.has(step.lead)) continue;
    const before = chars;
    for (const exchange of exchangesOf(step).reverse()) {
      const file = exchange.result.is_error ? undefined : fileOf(exchange.call, workdir);
      if (file === undefined) continue;
      const touches = files.get(file) ?? [];
      touches.push(exchange);
      files.set(file, touches);
      chars += charsIn(exchange);
    }
    if (chars === before) fileless.add(step.lead);
  }
  return [...files.values()];
}

function fileOf(call: ToolCall, workdir: string): string | undefined {
  // A skill of an earlier turn stays for as long as a file would.
  if (call.name === "skill") return `skill ${JSON.parse(call.arguments).name}`;
  const path = pathOf(meant(call));
  return path ? resolve(workdir, path) : undefined;
}

/** A call through `call_tool` counts as one to the tool that it names. */
function meant(call: ToolCall): ToolCall {
  if (call.name !== "call_tool") return call;
  const { name, arguments: args } = JSON.parse(call.arguments);
  const fields = fieldsOf(typeof args === "string" ? parseJson(args) : args);
  return { ...call, name: textOf(name), arguments: JSON.stringify(fields) };
}

/** Of one file's calls, newest first: those with text that no later one repeats or replaces. */
function latestText(touches: readonly Exchange[]): Set<Exchange> {
  if (touches.length === 1) return new Set(touches);
  const laterLines = new Set<string>();
  const laterCalls = new Set<string>();
  const current = new Set<Exchange>();
  let removals: Exchange[] = [];

  for (const touch of touches) {
    const [call, result] = [meant(touch.call), touch.result];
    const { written, replaced } = textsIn(JSON.parse(call.arguments));
    const isEdit = replaced.length > 0;
    const signature = `${call.name} ${call.arguments}`;
    if (!isEdit && laterCalls.has(signature)) continue;
    laterCalls.add(signature);

    const lines = linesOf(isEdit ? written : [...written, result.content]);
    const fresh = lines.filter((line) => !laterLines.has(line));
    if (isEdit && lengthOf(lines) < TELLING_CHARS) {
      removals.push(touch);
    } else if (lengthOf(fresh) > lengthOf(lines) * (isEdit ? 0 : 1 - REPEATED_SHARE)) {
      // Without the removals since then, this text would pass for the file as it is.
      for (const kept of [...removals, touch]) current.add(kept);
      removals = [];
    }
    if (replacesFile(touch)) break;
    for (const line of fresh.concat(linesOf(replaced))) laterLines.add(line);
  }
  return current;
}

function isChange(exchange: Exchange): boolean {
  return replacesFile(exchange) || textsIn(JSON.parse(meant(exchange.call).arguments)).replaced.length > 0;
}

function replacesFile({ call, result: { detail } }: Exchange): boolean {
  if (detail?.kind === "change" && detail.change === "deleted") return true;
  return /write(_file)?$/i.test(meant(call).name) && !call.arguments.includes('"append"');
}

/** The text that some arguments, at any depth, put into a file and take out of it. */
function textsIn(args: object, texts = { written: [] as string[], replaced: [] as string[] }): typeof texts {
  for (const [name, value] of Object.entries(args)) {
    if (typeof value === "object" && value !== null) textsIn(value, texts);
    if (typeof value !== "string") continue;
    if (REPLACED_TEXT.test(name)) texts.replaced.push(value);
    else if (WRITTEN_TEXT.test(name)) texts.written.push(value);
  }
  return texts;
}

function linesOf(texts: readonly string[]): string[] {
  return texts.flatMap((text) => text.split("\n")).map((line) => line.replace(LINE_NUMBER, "").trim());
}

function lengthOf(lines: readonly string[]): number {
  return lines.reduce((sum, line) => sum + line.length, 0);
}
