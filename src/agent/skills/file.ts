import { readFileSync, statSync } from "node:fs";
import { Failure } from "../../protocol/failure.ts";
import { decodeText } from "../../system/text.ts";
import { withLf } from "../workspace/line-ends.ts";

const MAX_BYTES = 64 * 1024;
const FRONT_MATTER = /^---[ \t]*(\n.*?)?\n---[ \t]*(?:\n|$)/s;

/** The two parts of a SKILL.md. */
export async function readSkillFile(path: string): Promise<{ frontMatter: string; body: string }> {
  const stats = statSync(path);
  if (!stats.isFile()) throw new Failure("bad_input", "its SKILL.md is not a file");
  if (stats.size > MAX_BYTES) throw new Failure("too_large", `its SKILL.md is larger than ${MAX_BYTES / 1024} KB`);

  const text = withLf((await decodeText(readFileSync(path))).text).trim();
  const match = FRONT_MATTER.exec(text);
  if (!match) throw new Failure("bad_input", "its SKILL.md does not begin with front matter between two --- lines");
  return { frontMatter: match[1] ?? "", body: text.slice(match[0].length).trim() };
}
