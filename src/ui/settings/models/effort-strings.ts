import { defineStrings } from "../../i18n/language.ts";

export const effortNames = defineStrings({
  default: { en: "Default", zh: "默认" },
  none: { en: "No reasoning", zh: "不思考" },
  minimal: { en: "Minimal", zh: "最低" },
  low: { en: "Low", zh: "低" },
  medium: { en: "Medium", zh: "中" },
  high: { en: "High", zh: "高" },
  xhigh: { en: "Extra high", zh: "很高" },
  max: { en: "Maximum", zh: "最高" },
});
