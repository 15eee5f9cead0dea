import { BookOpen } from "lucide-react";
import type { ReactNode } from "react";
import { Output } from "../kit/Output.tsx";
import { text } from "./strings.ts";
import "./skills.css";

type SkillMarkProps = {
  skill: { name: string; body: string };
  open: boolean;
  found: boolean;
  onToggle(open: boolean): void;
};

/** Says that a message invoked a skill, and unfolds to the instructions that went with it. */
export function SkillMark({ skill, open, found, onToggle }: SkillMarkProps): ReactNode {
  return (
    <div className="skill-mark">
      <button type="button" className="meta" aria-expanded={open} onClick={() => onToggle(!open)}>
        <BookOpen />
        {text.invoked(skill.name)}
      </button>
      {open && <Output whole={found}>{skill.body}</Output>}
    </div>
  );
}
