import * as z from "zod";
import { pathEffects, READ } from "../../policy/index.ts";
import type { Message, Skill } from "../../protocol/index.ts";
import { Failure } from "../../protocol/index.ts";
import { isInside } from "../../system/index.ts";
import { filePathOf, pageOfText } from "../../workspace/index.ts";
import { skillBody, skillFolder } from "../skills/use.ts";
import { argumentsOf, position } from "./input.ts";
import { readFile } from "./read-file.ts";
import { defineTool, type Tool } from "./tool.ts";

const input = argumentsOf({ name: z.string(), file: z.string().optional(), offset: position, column: position });

export function skillTool(skills: readonly Skill[], history: readonly Message[] = []): Tool {
  return defineTool({
    name: "skill",
    description: "Load a skill's instructions, or one of its files.",
    input,
    effect({ name, file }, { home }) {
      if (!file) return READ;
      const skill = findSkill(skills, name);
      return pathEffects(fileOf(skill, file), "read", { workdir: skillFolder(skill), home });
    },
    async run({ name, file, ...range }, context) {
      const skill = findSkill(skills, name);
      if (file) return readFile.run({ path: fileOf(skill, file), ...range }, context);
      const wasStarted = history.some((message) => message.role === "user" && message.skill?.name === skill.name);
      if (skill.manual && !wasStarted)
        throw new Failure("refused", `Only the user can start this skill, by typing /${skill.name}.`);
      const body = await skillBody(skill, context.config);
      return { text: await pageOfText(body, range, context.config.maxToolOutputChars) };
    },
  });
}

function findSkill(skills: readonly Skill[], wanted: string): Skill {
  const skill = skills.find(({ name }) => name === wanted.replace(/^\//, "").toLowerCase());
  if (skill) return skill;
  const names = skills.map(({ name }) => name).join(", ");
  throw new Failure("not_found", `No skill is named ${wanted}. The skills are: ${names}.`);
}

function fileOf(skill: Skill, file: string): string {
  const folder = skillFolder(skill);
  const { real } = filePathOf(folder, file);
  if (isInside(folder, real)) return real;
  throw new Failure("refused", `${file} leads out of the folder of ${skill.name}. Use read_file for other files.`);
}
