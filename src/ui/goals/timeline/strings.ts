import { defineStrings } from "../../i18n/language.ts";

export const text = defineStrings({
  timeline: { en: "Timeline", zh: "时间线" },
  turn: { en: "Work", zh: "工作" },
  landing: { en: "Merge and check", zh: "合并与检查" },
  longhaul: { en: "Longhaul", zh: "Longhaul" },
});
