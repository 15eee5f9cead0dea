import { readFileSync } from "node:fs";
import type { Preview } from "../../protocol/index.ts";
import { Failure } from "../../protocol/index.ts";
import { type EncodingChoice, UTF8 } from "../../system/index.ts";
import {
  compare,
  documentKind,
  type ExistingFile,
  encodeFor,
  type FilePath,
  isNotebook,
  loadText,
  refuseNotes,
  refuseReadOnly,
  requireFile,
  saveFile,
  shownPath,
  statsOf,
  type TextFile,
} from "../../workspace/index.ts";
import { seenAfterChange } from "./seen.ts";
import type { ToolContext, ToolResult } from "./tool.ts";

type Original = ExistingFile & TextFile;

/** A file's next text. `summary` begins what the model is told, and `note` follows it. */
type Rewrite = { text: string; summary: string; note?: string };

/** A document has text too, but no encoding. */
type Replaced = ExistingFile & { text: string; bytes: Buffer; encoding?: string };

/** A write that has passed every check and has not happened yet. */
export type Change = Rewrite & { place: FilePath; old?: Replaced; bytes: Uint8Array };

/** `rewrite` is given the file as it is now, if there is one. */
export async function planChange(
  place: FilePath,
  encoding: string | undefined,
  context: ToolContext,
  rewrite: (old?: Original) => Rewrite | Promise<Rewrite>,
): Promise<Change> {
  if (documentKind(place.real)) {
    throw new Failure(
      "refused",
      `${place.path} names a document, which cannot be written as text. Use write_document, or a script.`,
    );
  }
  const choice = { encoding, legacyEncoding: context.config.legacyEncoding };
  const stats = statsOf(place);
  const old = stats && (await loadOriginal(requireFile(place, stats), choice));
  const next = await rewrite(old);
  if (isNotebook(place.real)) refuseNotes(place.path, next.text);
  return { ...next, place, old, bytes: await encodeFor(place.path, next.text, old, choice) };
}

async function loadOriginal(file: ExistingFile, choice: EncodingChoice): Promise<Original> {
  refuseReadOnly(file);
  return { ...file, ...(await loadText(file, choice)) };
}

export async function previewChange({ place, old, text }: Change, { workdir }: ToolContext): Promise<Preview> {
  const path = shownPath(workdir, place.real);
  return { kind: "diff", path, diff: (await compare(path, old?.text, text)).diff };
}

/** A pair of surrogates is one. */
function countCharacters(text: string): number {
  return text.length - (text.match(/[\uDC00-\uDFFF]/g)?.length ?? 0);
}

export async function applyChange(change: Change, context: ToolContext): Promise<ToolResult> {
  const { place, old, text, summary, bytes } = change;
  const path = shownPath(context.workdir, place.real);
  const { added, removed } = await compare(path, old?.text, text);

  context.signal.throwIfAborted();
  // Comparing takes time, in which the person may have saved the file.
  const isAsPlanned = old ? old.bytes.equals(readFileSync(place.real)) : !statsOf(place);
  if (!isAsPlanned) throw new Failure("stale_file", `${place.path} changed just now. Read it again first.`);
  saveFile(place.real, bytes, old);

  const notes = [`${summary} (+${added} -${removed} lines).`];
  if (change.note) notes.push(change.note);
  if (old?.encoding && old.encoding !== UTF8) notes.push(`It is still in ${old.encoding}.`);
  if (old && old.stats.nlink > 1) notes.push("Its other hard links changed with it.");
  return {
    text: notes.join(" "),
    detail: { kind: "change", path, change: old ? "edited" : "added", added, removed, chars: countCharacters(text) },
    seen: seenAfterChange(change, context),
  };
}
