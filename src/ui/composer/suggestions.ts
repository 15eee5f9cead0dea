import { type KeyboardEvent, useState } from "react";
import type { SessionSummary, SkillList } from "../../protocol/index.ts";
import { localized } from "../i18n/codes.ts";
import { baseName } from "../i18n/format.ts";
import { pressed } from "../kit/keys.ts";
import { useEngineQuery } from "../query/hooks.ts";
import { text as skillText } from "../skills/strings.ts";
import { text } from "./strings.ts";

/** `insert` replaces the trigger and what was typed after it. One without it cannot be chosen, and `detail` says why. */
type Suggestion = { label: string; detail: string; insert?: string };

// A menu opens when the text before the caret ends in one of these. The one group is the query.
/** Only the start of a message invokes a skill. */
const SKILL_TRIGGER = /^\/([^\s/]{0,64})$/;
/** Chinese has no spaces, so anything may come before the @ but the start of an e-mail address. */
const FILE_TRIGGER = /(?<![\w.+-])@([^\s@]{0,200})$/;

/** Skills that cannot be used come last, with the reason. */
function suggestSkills({ skills, problems }: SkillList, query: string): Suggestion[] {
  const place = ({ name }: { name: string }): number => name.toLowerCase().indexOf(query.toLowerCase());
  const usable = skills
    .filter((skill) => place(skill) >= 0)
    .sort((a, b) => place(a) - place(b) || a.name.localeCompare(b.name))
    .map(({ name, description }) => ({ label: `/${name}`, detail: description, insert: `/${name} ` }));
  const unusable = problems
    .filter((problem) => place(problem) >= 0)
    .map((problem) => ({ label: `/${problem.name}`, detail: skillText.unusable(localized(problem)) }));
  return [...usable, ...unusable];
}

function suggestFile(path: string): Suggestion {
  return {
    label: baseName(path),
    detail: path.slice(0, path.lastIndexOf(baseName(path))),
    insert: /\s/.test(path) ? `@"${path}" ` : `@${path} `,
  };
}

export type Suggestions = {
  title: string;
  items: Suggestion[];
  active: number;
  choose(item: Suggestion): void;
  /** Whether the menu took the key. */
  takeKey(event: KeyboardEvent): boolean;
};

/** `before` is the text up to the caret. `replace` swaps that many characters before the caret for others. */
export function useSuggestions(
  { workspace, runtime }: SessionSummary,
  before: string,
  replace: (count: number, text: string) => void,
): Suggestions {
  const skill = runtime === "attached" ? null : SKILL_TRIGGER.exec(before);
  const file = skill ? null : FILE_TRIGGER.exec(before);
  const [typed = "", query = ""] = skill ?? file ?? [];
  const { data: skills } = useEngineQuery("skill/list", skill ? { workspace } : undefined);
  const { data: paths = [] } = useEngineQuery("workspace/listFiles", file ? { workspace, query, limit: 8 } : undefined);

  // Typing opens a closed menu again, at its first item.
  const [menu, setMenu] = useState({ typed, active: 0, closed: false });
  if (menu.typed !== typed) setMenu({ typed, active: 0, closed: false });
  const found = skills ? suggestSkills(skills, query) : paths.map(suggestFile);
  const items = menu.closed ? [] : found;
  const active = Math.min(menu.active, items.length - 1);

  function choose(item: Suggestion): void {
    if (item.insert) replace(typed.length, item.insert);
  }

  function takeKey(event: KeyboardEvent): boolean {
    const item = items[active];
    if (!item) return false;
    if (pressed(event, "Enter") || pressed(event, "Tab")) choose(item);
    else if (pressed(event, "ArrowDown")) setMenu({ ...menu, active: (active + 1) % items.length });
    else if (pressed(event, "ArrowUp")) setMenu({ ...menu, active: (active + items.length - 1) % items.length });
    else if (pressed(event, "Escape")) setMenu({ ...menu, closed: true });
    else return false;
    return true;
  }

  return { title: skill ? skillText.skills : text.files, items, active, choose, takeKey };
}
