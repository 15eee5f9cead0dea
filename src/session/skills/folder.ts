import { readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { WorkArea } from "../../policy/index.ts";
import type { SkillList } from "../../protocol/index.ts";
import { causeOf, Failure, t, worded } from "../../protocol/index.ts";
import type { EncodingChoice } from "../../system/index.ts";
import { refuseUnsafeLink } from "../small-file.ts";
import { readSkillFile } from "./file.ts";
import { parseFrontMatter } from "./front-matter.ts";

/** It holds a folder for each skill or, with `commands`, a Markdown file for each, as Claude Code's commands are kept. */
export type SkillsFolder = { source: "user" | "workspace"; folder: string; commands?: true };

const NAME = /^[\p{L}\p{N}][\p{L}\p{N}_-]{0,63}$/u;
/** Commands are grouped in folders, and a link could lead round in a circle. */
const MAX_COMMAND_DEPTH = 3;

export async function readSkillsFolder(
  location: SkillsFolder,
  scope: WorkArea,
  choice?: EncodingChoice,
): Promise<SkillList> {
  const { skills, problems }: SkillList = { skills: [], problems: [] };
  const { source } = location;
  const checkLink = source === "workspace" ? (path: string) => refuseUnsafeLink(path, scope) : () => {};

  async function reporting(path: string, read: () => Promise<void>): Promise<void> {
    try {
      checkLink(path);
      await read();
    } catch (error) {
      problems.push({ name: basename(path), path, ...worded(causeOf(error)) });
    }
  }

  async function forEachIn(folder: string, read: (path: string) => Promise<void>): Promise<void> {
    const names = readdirSync(folder).filter((name) => !name.startsWith("."));
    for (const path of names.sort().map((name) => join(folder, name))) await reporting(path, () => read(path));
  }

  function add(path: string, given: string, fields: Awaited<ReturnType<typeof parseFrontMatter>>): void {
    const name = given.trim().toLowerCase().replace(/[ .:]/g, "-");
    if (!NAME.test(name)) throw new Failure("bad_input", t("skill.invalid_name"));
    if (skills.some((skill) => skill.name === name)) throw new Failure("bad_input", t("skill.name_taken", { name }));
    const skill = { name, description: fields.description.replace(/\s+/g, " "), source, path };
    skills.push(fields["disable-model-invocation"] ? { ...skill, manual: true } : skill);
  }

  async function addSkill(folder: string): Promise<void> {
    if (!statSync(folder).isDirectory()) return;
    const path = skillFileIn(folder);
    checkLink(path);
    const { frontMatter } = await readSkillFile(path, choice);
    if (frontMatter === undefined) throw new Failure("bad_input", t("skill.no_front_matter"));
    const fields = await parseFrontMatter(frontMatter);
    add(path, fields.name || basename(folder), fields);
  }

  /** `git/commit.md` is `/git-commit`. The model is offered a command only if it describes itself. */
  async function addCommands(path: string, groups: string[]): Promise<void> {
    const names = [...groups, basename(path).replace(/\.md$/i, "")];
    if (statSync(path).isDirectory()) {
      if (groups.length < MAX_COMMAND_DEPTH) await forEachIn(path, (entry) => addCommands(entry, names));
    } else if (/\.md$/i.test(path)) {
      const { frontMatter = "", body } = await readSkillFile(path, choice);
      const undescribed = { description: body.replace(/^#+ *|\n.*/gs, ""), "disable-model-invocation": "true" };
      const defaults = /^description *:/m.test(frontMatter) ? {} : undescribed;
      add(
        join(realpathSync.native(dirname(path)), basename(path)),
        names.join("-"),
        await parseFrontMatter(frontMatter, defaults),
      );
    }
  }

  const read = location.commands ? (path: string) => addCommands(path, []) : addSkill;
  await reporting(location.folder, () => forEachIn(location.folder, read));
  return { skills, problems };
}

function skillFileIn(folder: string): string {
  const name = readdirSync(folder).find((entry) => entry.toLowerCase() === "skill.md");
  if (!name) throw new Failure("not_found", t("skill.no_file"));
  return join(realpathSync.native(folder), name);
}
