import { defineStrings } from "../../i18n/language.ts";

export const text = defineStrings({
  timeline: { en: "Timeline", zh: "时间线" },
  earlier: {
    en: (count: number) => `The first ${count} are not drawn.`,
    zh: (count: number) => `最早的 ${count} 次没有画出。`,
  },
  turn: { en: "Work", zh: "工作" },
  landing: { en: "Merge and check", zh: "合并与检查" },
  longhaul: { en: "Longhaul", zh: "Longhaul" },
});
