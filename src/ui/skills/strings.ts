import { defineStrings } from "../i18n/language.ts";

export const text = defineStrings({
  skills: { en: "Skills", zh: "技能" },
  use: { en: "Use a skill", zh: "使用技能" },
  unusable: {
    en: (why: string) => `Cannot be used: ${why}`,
    zh: (why: string) => `无法使用：${why}`,
  },
  invoked: { en: (name: string) => `Skill: ${name}`, zh: (name: string) => `技能：${name}` },
});
