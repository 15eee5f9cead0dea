import { causeOf, Failure, t } from "../../protocol/index.ts";
import type { EncodingChoice } from "../../system/index.ts";
import { readSmallFile } from "../small-file.ts";

const FRONT_MATTER = /^---[ \t]*(\n.*?)?\n---[ \t]*(?:\n|$)/s;

/** A long one is read in pages. */
const MAX_SKILL_BYTES = 1024 * 1024;

type SkillFile = { frontMatter?: string; body: string };

export async function readSkillFile(path: string, choice?: EncodingChoice): Promise<SkillFile> {
  const whole = await readSmallFile(path, choice, MAX_SKILL_BYTES).catch((error: unknown) => {
    throw new Failure("bad_input", t("skill.file_refused", { cause: causeOf(error) }));
  });
  const text = whole.trim();
  // Text that is copied from a web page has no-break spaces, which YAML does not take for spaces.
  const match = FRONT_MATTER.exec(text.replaceAll("\u00A0", " "));
  if (!match) return { body: text };
  return { frontMatter: match[1] ?? "", body: text.slice(match[0].length).trim() };
}
