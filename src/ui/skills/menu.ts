import { api } from "../api.ts";
import type { Source } from "../composer/suggestions.ts";
import { localized } from "../i18n/codes.ts";
import { text } from "./strings.ts";

/** A skill is invoked only by the start of a message. Those that cannot be used come last, with the reason. */
export const skillMenu: Source = {
  pattern: /^\/([^\s/]{0,64})$/,
  title: () => text.skills,
  async suggest(query, { workspace }) {
    const { skills, problems } = await api["skill/list"]({ workspace });
    const place = ({ name }: { name: string }): number => name.toLowerCase().indexOf(query.toLowerCase());
    const usable = skills
      .filter((skill) => place(skill) >= 0)
      .sort((a, b) => place(a) - place(b) || a.name.localeCompare(b.name))
      .map(({ name, description }) => ({ label: `/${name}`, detail: description, insert: `/${name} ` }));
    const unusable = problems
      .filter((problem) => place(problem) >= 0)
      .map((problem) => ({ label: `/${problem.name}`, detail: text.unusable(localized(problem)) }));
    return [...usable, ...unusable];
  },
};
