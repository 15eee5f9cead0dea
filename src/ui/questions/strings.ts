import { defineStrings } from "../i18n/language.ts";

export const text = defineStrings({
  rail: { en: "Jump to a question", zh: "跳到某个问题" },
  questions: { en: "Your questions", zh: "你的问题" },
  none: { en: "You have not asked anything here yet.", zh: "你还没有在这里提过问题。" },
});
