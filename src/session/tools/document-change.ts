import { existsSync } from "node:fs";
import { dirname, extname, isAbsolute, join } from "node:path";
import { unescape as percentDecoded } from "node:querystring";
import { describeIssues, Failure, type Preview } from "../../protocol/index.ts";
import { resolvePath } from "../../system/index.ts";
import {
  composeDocument,
  type Draft,
  describeSize,
  filePathOf,
  imagesInMarkdown,
  loadDocument,
  loadImage,
  loadText,
  refuseReadOnly,
  refuseUnusableName,
  requireFile,
  statsOf,
} from "../../workspace/index.ts";
import { applyChange, type Change, previewChange } from "./change.ts";
import { type DocumentArgs, sheetsSchema } from "./document-input.ts";
import { meantPath } from "./locate.ts";
import { isOwnDocument, refuseStale, seenAfterWriting } from "./seen.ts";
import type { ToolContext, ToolResult } from "./tool.ts";

const REMOTE = /^([a-z][a-z\d+.-]+:|\/\/|\\\\)/i;

/** Finds the files that the call would read. An image is beside the Markdown or the document, or else in the workspace. */
export async function locateInputs(
  args: DocumentArgs,
  context: ToolContext,
  note: (text: string) => void,
): Promise<DocumentArgs> {
  const locate = async (path: string): Promise<string> => (await meantPath(path, context, note)).path;
  const source = args.source && (await locate(args.source));
  // The policy has not yet allowed the source to be read, so nothing of it may be told: a fault waits for the run.
  const markdown =
    kindOf(args.path) === "xlsx" ? "" : source ? await sourceText(source, context).catch(() => "") : args.markdown;
  const images = new Map<string, string>();
  for (const address of await imagesInMarkdown(markdown ?? "", context.signal)) {
    if (REMOTE.test(address)) {
      images.set(address, ".");
      continue;
    }
    const names = [address, percentDecoded(address)];
    const beside = isAbsolute(address) ? [] : names.map((name) => join(dirname(source || args.path), name));
    const found = [...beside, ...names].find((path) => existsSync(resolvePath(context.workdir, path)));
    images.set(address, await locate(found ?? address));
  }
  return { ...args, source, images };
}

export async function previewDocument(args: DocumentArgs, context: ToolContext): Promise<Preview> {
  return previewChange(await planDocument(args, context), context);
}

export async function saveDocument(args: DocumentArgs, context: ToolContext): Promise<ToolResult> {
  const change = await planDocument(args, context);
  return { ...(await applyChange(change, context)), seen: seenAfterWriting(change) };
}

async function planDocument(args: DocumentArgs, context: ToolContext): Promise<Change> {
  const { path } = args;
  const place = filePathOf(context.workdir, path);
  refuseUnusableName(place);
  const draft = await draftOf(args, context);
  const stats = statsOf(place);
  const file = stats && requireFile(place, stats);
  if (file) refuseReadOnly(file);
  const old = file && { ...file, bytes: loadDocument(file) };

  // Its text does not show all that a document holds, so having read it is not enough, as it is for a text file.
  const isOthers = old && old.bytes.length > 0 && !isOwnDocument(place, old.bytes, context);
  if (isOthers && !(args.replace && context.seen.has(place.real))) {
    throw new Failure(
      "refused",
      `${path} exists, and is not as you wrote it in this conversation. Replacing it would lose its layout, formulas, pictures and comments. Write to a new name. Only if the user wants it replaced, read it and pass replace: true.`,
    );
  }
  if (isOthers) refuseStale(place, old.bytes, context);

  const { bytes, text, oldText = "", notes } = await composeDocument(path, draft, old?.bytes, context.signal);
  if (isOthers)
    notes.push("Tell the user that nothing of the earlier file's layout was kept, and that undo brings it back.");
  const pages = draft.kind === "pdf" ? `${text.match(/^\[Page \d+\]$/gm)?.length}-page PDF, ` : "";
  return {
    place,
    old: old && { ...old, text: oldText },
    bytes,
    text,
    summary: `${old ? "Replaced" : "Created"} ${path}, ${pages}${describeSize(bytes.length)}`,
    note: [...notes, "To look at it, use read_file with page."].join("\n"),
  };
}

function kindOf(path: string): Draft["kind"] {
  const kind = extname(path).slice(1).toLowerCase();
  if (kind === "docx" || kind === "pdf" || kind === "xlsx") return kind;
  throw new Failure("bad_input", `${path} must end in .docx, .pdf or .xlsx. For text, use write_file.`);
}

async function sourceText(source: string, { workdir, config }: ToolContext): Promise<string> {
  return (await loadText(requireFile(filePathOf(workdir, source)), config)).text.replace(/^\ufeff/, "");
}

async function draftOf({ path, source, markdown, sheets, images }: DocumentArgs, context: ToolContext): Promise<Draft> {
  const kind = kindOf(path);
  const wanted = kind === "xlsx" ? "sheets" : "markdown";
  // Models fill in every argument, so an empty one counts as left out.
  const given = Object.entries({ source, markdown, sheets }).flatMap(([name, value]) => (value?.length ? name : []));
  if (given.length !== 1 || ![wanted, "source"].includes(given[0] ?? ""))
    throw new Failure("bad_input", `For ${path}, give either ${wanted} or source.`);
  const text = source ? await sourceText(source, context) : (markdown ?? "");
  if (kind === "xlsx") return { kind, sheets: source ? sheetsIn(source, text) : (sheets ?? []) };

  const loaded = [...(images ?? [])].map(([address, image]): [string, Uint8Array] => {
    if (!REMOTE.test(address)) return [address, loadImage(requireFile(filePathOf(context.workdir, image)))];
    throw new Failure(
      "bad_input",
      `The image ${address.slice(0, 80)} is not a local file, and nothing is fetched. Save it first, or link to it.`,
    );
  });
  return { kind, markdown: text, images: new Map(loaded) };
}

function sheetsIn(source: string, text: string): NonNullable<DocumentArgs["sheets"]> {
  const refuse = (cause: string): Failure =>
    new Failure("bad_input", `${source} must hold sheets as JSON, [{"name", "rows"}]: ${cause}.`);
  let json: { sheets?: unknown } | null;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw refuse((error as Error).message);
  }
  const parsed = sheetsSchema.safeParse(json?.sheets ?? json);
  if (parsed.success) return parsed.data;
  throw refuse(describeIssues(parsed.error));
}
