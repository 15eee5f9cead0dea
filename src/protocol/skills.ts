import type { Worded } from "./text.ts";

/** `manual` marks a skill that only the person may invoke. `path` is the real path of its SKILL.md, or of a command's file. */
export type Skill = { name: string; description: string; manual?: true } & (
  | { source: "shipped" }
  | { source: "user" | "workspace"; path: string }
);

/** A skill that cannot be used. `name` is its folder's. */
export type SkillProblem = { name: string; path: string } & Worded;

export type SkillList = { skills: Skill[]; problems: SkillProblem[] };
