import { isAscii } from "node:buffer";
import { Failure } from "../../protocol/index.ts";
import { decodeText, type EncodingChoice, encodeText, legacyEncodingOf, UTF8 } from "../../system/index.ts";
import { isWide, type TextFile } from "./text-file.ts";

type Form = { encoding: string; bom: boolean };

const POWERSHELL_SCRIPT = /\.ps[dm]?1$/i;
const NOT_ASCII = /\P{ASCII}/gu;

/** The bytes for `text`, in the form that the file already has. Refuses rather than lose or garble a character. */
export async function encodeFor(
  path: string,
  content: string,
  old: TextFile | undefined,
  choice: EncodingChoice,
): Promise<Uint8Array> {
  const text = asSaved(content.replace(/^\uFEFF/, ""), old);
  if (old) await refuseUnsureEncoding(path, text, old, choice);
  const form = formFor(path, text, old, choice);
  const bytes = await encodeText({ encoding: form.encoding, bom: form.bom || content.startsWith("\uFEFF"), text });
  const readBack = (await decodeText(bytes, { encoding: form.encoding })).text;
  if (readBack === text) return bytes;

  const kept = new Set(readBack);
  const lost = JSON.stringify([...new Set(text)].find((character) => !kept.has(character)) ?? "this text");
  throw new Failure("encoding", `${path} is in ${form.encoding}, which cannot hold ${lost}. Nothing was written.`);
}

function asSaved(text: string, old: TextFile | undefined): string {
  return old?.crOnly ? text.replace(/\r?\n/g, "\r") : text;
}

function formFor(path: string, text: string, old: TextFile | undefined, choice: EncodingChoice): Form {
  if (old && (old.encoding !== UTF8 || !isAscii(old.bytes))) return old;
  const encoding = choice.encoding || UTF8;
  if (isWide(encoding)) return { encoding, bom: true };
  // Windows PowerShell 5.1 reads a script that has no byte order mark in the system code page.
  const isScriptAtRisk = POWERSHELL_SCRIPT.test(path) && text.search(NOT_ASCII) !== -1 && !text.startsWith("#!");
  return { encoding, bom: isScriptAtRisk && /^utf-?8$/i.test(encoding) };
}

async function refuseUnsureEncoding(path: string, text: string, old: TextFile, choice: EncodingChoice): Promise<void> {
  const advice = "Nothing was written. Pass the file's true encoding, such as gbk, big5 or windows-1252.";
  if (!old.bytes.equals(await encodeText({ ...old, text: asSaved(old.text, old) }))) {
    throw new Failure("encoding", `${path} is not all valid ${old.encoding}, so other bytes would change. ${advice}`);
  }
  const isKnown = choice.encoding || old.bom || old.encoding === UTF8 || (await legacyEncodingOf(choice));
  if (isKnown) return;
  // Under a wrong guess, the characters already there go back as the same bytes, but a new one would be garbled.
  const present = new Set(old.text.match(NOT_ASCII));
  const fresh = text.match(NOT_ASCII)?.find((character) => !present.has(character));
  if (fresh === undefined) return;
  const doubt = `The encoding of ${path} is only guessed (${old.encoding}), so "${fresh}" might be garbled.`;
  throw new Failure("encoding", `${doubt} ${advice}`);
}
