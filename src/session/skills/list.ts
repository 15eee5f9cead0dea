import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import shipped from "../../../skills/index.json" with { type: "json" };
import type { Skill, SkillList, SkillProblem } from "../../protocol/index.ts";
import type { EncodingChoice, Scope } from "../../system/index.ts";
import type { SkillsFolder } from "./folder.ts";

/**
 * A skill replaces one of the same name in an earlier folder. The shipped ones come from an index, to keep start-up
 * short.
 */
export async function listSkills(scope: Scope, choice?: EncodingChoice): Promise<SkillList> {
  const skills = new Map<string, Skill>(shipped.map((entry) => [entry.name, { ...entry, source: "shipped" }]));
  const problems: SkillProblem[] = [];
  for (const location of skillsFolders(scope)) {
    if (!existsSync(location.folder)) continue;
    const { readSkillsFolder } = await import("./folder.ts");
    const found = await readSkillsFolder(location, { workdir: scope.workspace, home: scope.home }, choice);
    for (const skill of found.skills) skills.set(skill.name, skill);
    problems.push(...found.problems);
  }
  return { skills: [...skills.values()], problems };
}

function skillsFolders({ workspace, home }: Scope): SkillsFolder[] {
  return [
    { source: "user", folder: join(homedir(), ".claude", "commands"), commands: true },
    { source: "user", folder: join(homedir(), ".claude", "skills") },
    { source: "user", folder: join(homedir(), ".agents", "skills") },
    { source: "user", folder: join(home, "skills") },
    { source: "workspace", folder: join(workspace, ".claude", "commands"), commands: true },
    { source: "workspace", folder: join(workspace, ".claude", "skills") },
    { source: "workspace", folder: join(workspace, ".agents", "skills") },
  ];
}
