import { dirname } from "node:path";
import { maskAnywhere } from "../../policy/index.ts";
import type { Skill } from "../../protocol/index.ts";
import { causeOf, Failure, t } from "../../protocol/index.ts";
import type { EncodingChoice } from "../../system/index.ts";
import { packagePath } from "../../system/index.ts";
import { pageOfText } from "../../workspace/index.ts";
import { startOf } from "../context/clip.ts";
import { readSkillFile } from "./file.ts";

const DESCRIPTION_CHARS = 300;
const CATALOGUE_CHARS = 8000;
const ATTACHED_CHARS = 66_000;

/** The skill that a message calls for by starting with `/name`. A path such as `/name/file` calls for none. */
export function invokedSkill(text: string, skills: readonly Skill[]): Skill | undefined {
  const typed = text.trimStart().toLowerCase();
  // Chinese puts no space after the name, so of the names that fit, the longest wins.
  const fitting = skills.filter(
    ({ name }) => typed.startsWith(`/${name}`) && !/^([\w/-]|\.\w)/.test(typed.slice(name.length + 1)),
  );
  return fitting.sort((a, b) => b.name.length - a.name.length)[0];
}

/** What the model is given to follow. */
export async function skillBody(skill: Skill, choice?: EncodingChoice): Promise<string> {
  const { body } = await readSkillFile(skillPath(skill), choice).catch((error: unknown) => {
    throw new Failure("bad_input", t("skill.unusable", { name: skill.name, cause: causeOf(error) }));
  });
  const reach = "Read its files with the skill tool; run its scripts with shell, by their full path.";
  return `<skill name="${skill.name}">\nIts folder is ${skillFolder(skill)}. ${reach}\n\n${maskAnywhere(body)}\n</skill>`;
}

/** What goes with a message that invokes a skill: its body, or the first page of a very long one. */
export async function attachedBody(skill: Skill, message: string, choice?: EncodingChoice): Promise<string> {
  const rest = message
    .trim()
    .slice(skill.name.length + 1)
    .trim();
  const body = (await skillBody(skill, choice)).replace(/\$ARGUMENTS\b(?!\[)/g, () => rest);
  if (body.length <= ATTACHED_CHARS) return body;
  return `${await pageOfText(body, {}, ATTACHED_CHARS)}\nRead the rest with the skill tool before you begin.`;
}

export function skillFolder(skill: Skill): string {
  return dirname(skillPath(skill));
}

/** For the system prompt. Where there are many skills, each description gets less room. */
export function skillCatalogue(skills: readonly Skill[]): string {
  const offered = skills.filter(({ manual }) => !manual);
  if (offered.length === 0) return "";
  const room = Math.min(DESCRIPTION_CHARS, Math.floor(CATALOGUE_CHARS / offered.length));
  const lines = offered.map(({ name, description, source }) => {
    return `- ${name}: ${startOf(source === "shipped" ? description : maskAnywhere(description), room)}`;
  });
  return ["When a request fits one of these skills, load it with the skill tool first:", ...lines].join("\n");
}

function skillPath(skill: Skill): string {
  return skill.source === "shipped" ? packagePath("skills", skill.name, "SKILL.md") : skill.path;
}
