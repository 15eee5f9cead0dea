import { createSecrets, isSecretFile } from "../policy/index.ts";
import { Failure, IMAGE_LIMITS, MAX_MESSAGE_CHARS } from "../protocol/index.ts";
import type { Scope, Settings } from "../system/index.ts";
import { imageKind } from "./ledger/images.ts";

/** Text that a program hands over with the person's words: a pipe's, or an editor's open file. `path` is its file's real one. */
export type Attachment = { name: string; text: string; path?: string };

/** The person did not type this text and may not have read it, so its secrets are masked as a tool's result is. */
export function maskedText(
  { workspace, home }: Scope,
  { config, model }: Settings,
  { name, text, path }: Attachment,
): string {
  if (text.length > MAX_MESSAGE_CHARS) throw tooLong(name);
  const secrets = createSecrets(workspace, { home, config, apiKey: model.apiKey });
  for (const [file, lines] of [[path ?? "", text], ...patchedFiles(text)] as const)
    if (isSecretFile(file)) secrets.learnText(file, lines);
  secrets.noteFileText(text);
  return secrets.mask(text);
}

/** Each file that a unified diff names, with the old and new lines that it shows of it. */
function patchedFiles(text: string): [path: string, lines: string][] {
  return text.split(/^(?=--- .*\r?\n\+\+\+ )/m).flatMap((section) => {
    const [, before, after, rest = ""] =
      /^--- "?([^\t\r\n"]+).*\r?\n\+\+\+ "?([^\t\r\n"]+).*\r?\n([\s\S]*)/.exec(section) ?? [];
    if (!before || !after) return [];
    const [hunks = ""] = rest.split(/^(?![-+ @\\\r\n])/m, 1);
    const lines = hunks.replace(/^(?:[@\\].*|[-+ ])/gm, "");
    return [before, after].map((path): [string, string] => [path, lines]);
  });
}

/** The attachment as it stands in a message, between tags that its own text cannot close. */
export function attachedText(scope: Scope, settings: Settings, attachment: Attachment): string {
  const text = maskedText(scope, settings, attachment);
  const taken = new Set(text.match(/(?<=<\/)attachment\d*(?=>)/g));
  let tag = "attachment";
  for (let number = 2; taken.has(tag); number++) tag = `attachment${number}`;
  return `<${tag} from=${JSON.stringify(attachment.name)}>\n${text.replace(/\n$/, "")}\n</${tag}>`;
}

/** Scales down a picture that is too large to send, and refuses what is no picture. */
export async function imagesToSend(bytes: Buffer): Promise<Buffer[]> {
  if (bytes.length > IMAGE_LIMITS.bytes) {
    const { imageForModel } = await import("../workspace/index.ts");
    return (await imageForModel(bytes, new AbortController().signal)).images;
  }
  imageKind(bytes);
  return [bytes];
}

export function tooLong(name: string): Failure {
  const limit = MAX_MESSAGE_CHARS.toLocaleString("en");
  return new Failure(
    "bad_input",
    `The text from ${name} is too large: the limit is ${limit} characters. Send less, or save it in the folder and name the file.`,
  );
}
