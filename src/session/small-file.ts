import { readFileSync, statSync } from "node:fs";
import { pathEffects, reasonsOf, type WorkArea } from "../policy/index.ts";
import { describeReason, Failure, t } from "../protocol/index.ts";
import { decodeText, type EncodingChoice } from "../system/index.ts";

// For the files that Longhaul reads unasked, such as AGENTS.md and SKILL.md. Errors call the file "it", for the caller to name.

export const SMALL_FILE_BYTES = 64 * 1024;

/** A cloned repository can link such a file to a secret. */
export function refuseUnsafeLink(path: string, scope: WorkArea): void {
  const [reason] = reasonsOf(pathEffects(path, "read", scope));
  if (reason) throw new Failure("refused", t("file.unsafe_link", { reason: describeReason(reason) }));
}

/** Its text, with LF line ends. */
export async function readSmallFile(
  path: string,
  choice?: EncodingChoice,
  maxBytes = SMALL_FILE_BYTES,
): Promise<string> {
  const stats = statSync(path);
  if (!stats.isFile()) throw new Failure("bad_input", t("file.not_regular"));
  if (stats.size > maxBytes) throw new Failure("too_large", t("file.too_large", { count: maxBytes / 1024 }));
  const { text } = await decodeText(readFileSync(path), choice);
  return text.replace(/\r\n?/g, "\n");
}
