// A runtime's own tools, as the gate sees them. The runtime's code words each result and works out each edit, but it
// touches only a copy of the one file that was judged, and its commands run in Longhaul's shell. So what holds for
// Longhaul's tools holds for these: the policy, the sandbox, masking, undo, and a file's encoding.
import { randomUUID } from "node:crypto";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { asks, isSecretFile, READ, type Secrets } from "../../../policy/index.ts";
import { Failure, type ToolDefinition } from "../../../protocol/index.ts";
import { fieldsOf, isInside, resolvePath } from "../../../system/index.ts";
import {
  documentKind,
  filePathOf,
  isImage,
  isNotebook,
  loadText,
  missing,
  type Range,
  refuseOtherFormats,
  requireFile,
  withLf,
} from "../../../workspace/index.ts";
import { definitionOf } from "../../loop/frame.ts";
import type { Outcome as CommandOutcome } from "../../shell/shell.ts";
import { applyChange, type Change, planChange } from "../../tools/change.ts";
import { locating } from "../../tools/files.ts";
import { encodingNote, isPartOf, pageChars, readFile } from "../../tools/read-file.ts";
import { keepingLineEnds, planWrite, rewritingTool } from "../../tools/rewrite.ts";
import { refuseStaleEdit, seenAfterRead } from "../../tools/seen.ts";
import { adviceOn } from "../../tools/shell-result.ts";
import { defineTool, type Tool, type ToolContext, type ToolResult } from "../../tools/tool.ts";
import { quoted } from "../acp/calls.ts";
import type { Outcome, Work } from "./bridge.ts";

/** What a runtime's tools need of the turn. */
export type Workshop = {
  /** Has the runtime's own code for the call do some work. */
  work(callId: string, work: Work): Promise<Outcome>;
  /** Where the copies lie. */
  folder: string;
  /** Real paths that the runtime's prompt invites the model to read: its manual, and trusted skills. */
  readable: string[];
  secrets: Secrets;
  /** Longhaul's own tool for commands. */
  shell?: Tool;
};

/** `field` is the runtime's name for the path. `encoding` is Longhaul's, and `given` is all the rest. */
type FileArgs = { path: string; field: string; encoding?: string; given: Record<string, unknown> };

/** A longer file is paged by Longhaul's own reader, which does not mask all of it for each page. */
const MOST_COPIED_BYTES = 1024 * 1024;
const FOOTER_CHARS = 400;
/** dsh, whose name for the path this is, puts a number before each line. */
const LINE_PREFIX_CHARS: Record<string, number> = { file_path: 8 };
const MOST_SECONDS = 24 * 3600;

export function ownTool(definition: ToolDefinition, workshop: Workshop): Tool {
  if (definition.name === "bash" && workshop.shell) return bashTool(definition, workshop, workshop.shell);
  const offered = withEncoding(definition);
  return definition.name.startsWith("read") ? readTool(offered, workshop) : changeTool(offered, workshop);
}

function propertiesOf(schema: object): Record<string, unknown> {
  return fieldsOf(fieldsOf(schema).properties);
}

/** Longhaul decodes and saves the file, and asks for its encoding where a guess is not safe. */
function withEncoding(definition: ToolDefinition): ToolDefinition {
  if (definition.name === "read_image") return definition;
  const { parameters } = definition;
  const encoding = { type: "string", description: "Only if a result asks for it" };
  return { ...definition, parameters: { ...parameters, properties: { ...propertiesOf(parameters), encoding } } };
}

/** Nobody knows what an extension's tool does, so it counts as a program that may change anything. */
export function extensionTool(definition: ToolDefinition, { work }: Workshop): Tool {
  return defineTool({
    ...definition,
    input: z.record(z.string(), z.unknown()),
    effect: () => asks("not_understood", definition.name),
    async run(args, { callId }) {
      const { text, failed, images } = await work(callId, { args });
      return { text, failed, images: images?.map((image) => Buffer.from(image, "base64")) };
    },
  });
}

function fileInput({ parameters }: ToolDefinition): z.ZodType<FileArgs> {
  const field = "file_path" in propertiesOf(parameters) ? "file_path" : "path";
  const input = z.looseObject({ [field]: z.string().min(1), encoding: z.string().nullish() });
  return input.transform(({ encoding, ...given }) => ({
    path: String(given[field]),
    field,
    encoding: encoding || undefined,
    given,
  }));
}

/** Runs the runtime's tool on a file that holds `text`, if there is any. Gives what it said, and what it left there. */
async function onCopy(
  { work, folder }: Workshop,
  { field, given }: FileArgs,
  text: string | undefined,
  callId: string,
): Promise<{ said: string; left: string }> {
  const copy = join(folder, randomUUID());
  try {
    if (text !== undefined) writeFileSync(copy, text, { flag: "wx", mode: 0o600 });
    const outcome = await work(callId, { args: { ...given, [field]: copy } });
    const said = outcome.text.replaceAll(copy, () => String(given[field]));
    if (outcome.failed) throw new Failure("bad_input", said);
    return { said, left: readFileSync(copy, "utf8") };
  } finally {
    rmSync(copy, { force: true });
  }
}

function readTool(definition: ToolDefinition, workshop: Workshop): Tool {
  const { secrets, readable } = workshop;
  const tool = defineTool<FileArgs>({
    ...definition,
    input: fileInput(definition),
    effect({ path }, context) {
      const real = resolvePath(context.workdir, path);
      const isInvited = readable.some((folder) => isInside(folder, real)) && !isSecretFile(real);
      return isInvited ? READ : readFile.effect({ path }, context);
    },
    preview: ({ path }) => ({ kind: "text", text: path }),
    async run(args, context) {
      // A page of Longhaul's reader may tell the model of the last two.
      const [offset, limit, page, column] = ["offset", "limit", "page", "column"].map((name) =>
        countIn(args.given[name]),
      );
      const file = requireFile(filePathOf(context.workdir, args.path));
      const isPlain = !isImage(file) && !documentKind(file.real) && !isNotebook(file.real);
      if (!isPlain || file.stats.size > MOST_COPIED_BYTES)
        return readFile.run({ path: args.path, offset, limit, page, column, encoding: args.encoding }, context);
      refuseOtherFormats(file);

      const choice = { encoding: args.encoding, legacyEncoding: context.config.legacyEncoding };
      const { text, bytes, encoding } = await loadText(file, choice);
      secrets.noteFileText(text);
      // Masked first, since a page could end in the middle of a secret.
      const masked = secrets.mask(text);
      const range = {
        offset,
        limit: linesThatFit(masked, { offset, limit }, pageChars(context), LINE_PREFIX_CHARS[args.field]),
      };
      const { said } = await onCopy(workshop, { ...args, given: { ...args.given, ...range } }, masked, context.callId);
      const seen = seenAfterRead(file, bytes, isPartOf(masked, { offset, limit }), context);
      return { text: said + encodingNote(encoding), seen };
    },
  });
  return locating(tool, "read");
}

function countIn(value: unknown): number | undefined {
  return Number(value) >= 1 ? Math.floor(Number(value)) : undefined;
}

/** A longer page would lose its middle, while its footer said that those lines were shown. */
function linesThatFit(text: string, { offset = 1, limit }: Range, chars: number, prefix = 0): number | undefined {
  let room = chars - FOOTER_CHARS;
  const lines = text.split("\n").slice(offset - 1, limit && offset - 1 + limit);
  const fitting = lines.findIndex((line) => {
    room -= prefix + line.length + 1;
    return room < 0;
  });
  return fitting < 0 ? limit : Math.max(1, fitting);
}

function changeTool(definition: ToolDefinition, workshop: Workshop): Tool {
  function plan(args: FileArgs, context: ToolContext): Promise<Change> {
    async function rewritten(text?: string): Promise<{ text: string; summary: string }> {
      const { said, left } = await onCopy(workshop, args, text, context.callId);
      return { text: left, summary: said };
    }
    if (definition.name === "write") return planWrite(args.path, args.encoding, context, rewritten);
    const place = filePathOf(context.workdir, args.path);
    return planChange(place, args.encoding, context, async (old) => {
      if (!old) throw missing(place);
      refuseStaleEdit(old, context);
      const { text, summary } = await rewritten(old.text);
      // dsh gives all of a file one kind of line end.
      return { text: (await looseEdit(old.text, args)) ?? (await keepingLineEnds(old.text, text)), summary };
    });
  }

  const tool = defineTool<FileArgs>({
    ...rewritingTool({ ...definition, input: fileInput(definition), plan }),
    async run(args, context) {
      const change = await plan(args, context);
      return { ...(await applyChange(change, context)), text: change.summary };
    },
  });
  return locating(tool, "write");
}

const piEdits = z.array(z.object({ oldText: z.string(), newText: z.string() })).catch([]);

/**
 * The edited text, if one of Pi's edits matches only by look-alike characters. Pi would then make the whole line plain:
 * its quotes, its dashes and its full-width punctuation.
 */
async function looseEdit(text: string, { path, given }: FileArgs): Promise<string | undefined> {
  const edits = piEdits.parse(given.edits).map(({ oldText, newText }) => ({ find: oldText, replacement: newText }));
  const plain = withLf(text);
  if (edits.every(({ find }) => plain.includes(withLf(find)))) return undefined;
  const { applyEdits } = await import("../../../workspace/index.ts");
  return (await applyEdits(text, path, edits)).text;
}

/** Pi counts seconds, and dsh milliseconds. The last two are Longhaul's. */
const bashInput = z
  .looseObject({
    command: z.string().min(1),
    timeout: z.number().positive().max(MOST_SECONDS).nullish(),
    timeoutMs: z
      .number()
      .positive()
      .max(MOST_SECONDS * 1000)
      .nullish(),
    workdir: z.string().nullish(),
    background: z.boolean().nullish(),
    leave_sandbox: z.boolean().nullish(),
  })
  .transform(({ command, timeout, timeoutMs, workdir, background, leave_sandbox }) => ({
    command: workdir && workdir !== "." ? `cd ${quoted(workdir)} && {\n${command}\n}` : command,
    timeout_ms: timeoutMs ?? (timeout ? timeout * 1000 : undefined),
    background: background ?? undefined,
    leave_sandbox: leave_sandbox ?? undefined,
  }));

function bashTool(definition: ToolDefinition, { work }: Workshop, shell: Tool): Tool {
  async function run(args: z.infer<typeof bashInput>, context: ToolContext): Promise<ToolResult> {
    const outcomes: CommandOutcome[] = [];
    const result = await shell.run(args, { ...context, onOutcome: (outcome) => outcomes.push(outcome) });
    const [outcome] = outcomes;
    const hasEnded = typeof outcome?.ending === "number" || outcome?.ending === "timeout";
    if (!hasEnded || outcome.backgroundId) return result;
    // The output stays here, where all of it is masked and kept for `recall`. The runtime would cut it first.
    const printed = outcome.text.trimEnd();
    const mark = printed && randomUUID();
    const timeoutMs = args.timeout_ms ?? context.config.bashTimeoutMs;
    const { text } = await work(context.callId, {
      args: { command: args.command, description: args.command, timeoutMs, timeout: timeoutMs / 1000 },
      ran: { output: mark, exitCode: typeof outcome.ending === "number" ? outcome.ending : null },
    });
    const advice = adviceOn(outcome, args.command, result.failed === true).join(" ");
    return { ...result, text: text.replace(mark, () => printed) + (advice && `\n[${advice}]`) };
  }
  return defineTool({ ...shell, ...withLonghaulsShell(definition, shell), input: bashInput, run });
}

/** Adds the arguments that Longhaul's shell has beyond theirs, and corrects what they say that is not true of it. */
function withLonghaulsShell({ name, description, parameters }: ToolDefinition, shell: Tool): ToolDefinition {
  const { background, leave_sandbox } = propertiesOf(definitionOf(shell).parameters);
  const theirs = propertiesOf(parameters);
  const timeout = theirs.timeout && { type: "number", description: "Seconds, for a command that needs over a minute." };
  const sentences = description.split(/(?<=\.) /).filter((one) => !/truncated|Background execution|\$DSH_/.test(one));
  return {
    name,
    description: sentences.join(" "),
    parameters: {
      ...parameters,
      properties: { ...theirs, ...(timeout ? { timeout } : {}), background, leave_sandbox },
    },
  };
}
