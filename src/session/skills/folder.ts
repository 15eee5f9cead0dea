import { readdirSync, realpathSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import * as z from "zod";
import type { WorkArea } from "../../policy/index.ts";
import type { Skill, SkillList } from "../../protocol/index.ts";
import { causeOf, Failure, issuesIn, reportOf, t, worded } from "../../protocol/index.ts";
import type { EncodingChoice } from "../../system/index.ts";
import { refuseUnsafeLink } from "../small-file.ts";
import { readSkillFile } from "./file.ts";

const frontMatterSchema = z.object({
  name: z.string().optional(),
  description: z.string().trim().min(1),
  "disable-model-invocation": z.stringbool().optional(),
});

const NAME = /^[\p{L}\p{N}][\p{L}\p{N}_-]{0,63}$/u;

export async function readSkillsFolder(
  location: SkillsFolder,
  scope: WorkArea,
  choice?: EncodingChoice,
): Promise<SkillList> {
  const { skills, problems }: SkillList = { skills: [], problems: [] };
  const checkLink = location.source === "workspace" ? (path: string) => refuseUnsafeLink(path, scope) : () => {};

  async function reporting(path: string, read: () => Promise<void>): Promise<void> {
    try {
      checkLink(path);
      await read();
    } catch (error) {
      problems.push({ name: basename(path), path, ...worded(causeOf(error)) });
    }
  }

  async function addSkill(folder: string): Promise<void> {
    if (!statSync(folder).isDirectory()) return;
    const path = skillFileIn(folder);
    checkLink(path);
    const { frontMatter } = await readSkillFile(path, choice);
    const skill = { ...(await parseSkill(frontMatter, basename(folder))), source: location.source, path };
    if (skills.some(({ name }) => name === skill.name)) {
      throw new Failure("bad_input", t("skill.name_taken", { name: skill.name }));
    }
    skills.push(skill);
  }

  await reporting(location.folder, async () => {
    const names = readdirSync(location.folder).filter((name) => !name.startsWith("."));
    for (const folder of names.sort().map((name) => join(location.folder, name))) {
      await reporting(folder, () => addSkill(folder));
    }
  });
  return { skills, problems };
}

function skillFileIn(folder: string): string {
  const name = readdirSync(folder).find((entry) => entry.toLowerCase() === "skill.md");
  if (!name) throw new Failure("not_found", t("skill.no_file"));
  return join(realpathSync.native(folder), name);
}

async function parseSkill(frontMatter: string, folderName: string): Promise<Omit<Skill, "source" | "path">> {
  const { data, error } = frontMatterSchema.safeParse(await parseYaml(frontMatter));
  if (error) throw new Failure("bad_input", t("skill.invalid_front_matter", { issues: issuesIn(error) }));

  const name = (data.name || folderName).trim().toLowerCase().replaceAll(" ", "-");
  if (!NAME.test(name)) throw new Failure("bad_input", t("skill.invalid_name"));
  const skill = { name, description: data.description.replace(/\s+/g, " ") };
  return data["disable-model-invocation"] ? { ...skill, manual: true } : skill;
}

async function parseYaml(text: string): Promise<unknown> {
  const { parse } = await import("yaml");
  try {
    // In the failsafe schema every value is text, so a skill can be named 2048.
    return parse(text, { schema: "failsafe", logLevel: "error" }) ?? {};
  } catch (error) {
    const fault = reportOf(error).message.replace(/:?\n.*/s, "");
    throw new Failure("bad_input", t("skill.not_yaml", { words: fault }));
  }
}

/** A folder that holds a folder for each skill. */
export type SkillsFolder = { source: "user" | "workspace"; folder: string };
