import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import shipped from "../../../skills/index.json" with { type: "json" };
import type { Skill, SkillList, SkillProblem } from "../../protocol/skills.ts";
import type { EncodingChoice } from "../../system/text.ts";
import type { Scope } from "../policy/paths.ts";

/** A folder that holds a folder for each skill. */
export type Shelf = { source: "user" | "workspace"; folder: string };

/** A skill replaces one of the same name on an earlier shelf. The shipped ones come from an index, to spare start-up. */
export async function listSkills(scope: Scope, choice?: EncodingChoice): Promise<SkillList> {
  const skills = new Map<string, Skill>(shipped.map((entry) => [entry.name, { ...entry, source: "shipped" }]));
  const problems: SkillProblem[] = [];
  for (const shelf of shelvesOf(scope)) {
    if (!existsSync(shelf.folder)) continue;
    const { readShelf } = await import("./shelf.ts");
    const found = await readShelf(shelf, scope, choice);
    for (const skill of found.skills) skills.set(skill.name, skill);
    problems.push(...found.problems);
  }
  return { skills: [...skills.values()], problems };
}

function shelvesOf({ workspace, home }: Scope): Shelf[] {
  return [
    { source: "user", folder: join(homedir(), ".agents", "skills") },
    { source: "user", folder: join(home, "skills") },
    { source: "workspace", folder: join(workspace, ".claude", "skills") },
    { source: "workspace", folder: join(workspace, ".agents", "skills") },
  ];
}
