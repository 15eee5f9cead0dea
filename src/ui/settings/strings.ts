import { defineStrings } from "../i18n/language.ts";

export const text = defineStrings({
  models: { en: "Models", zh: "模型" },
  limits: { en: "Limits", zh: "上限" },
  system: { en: "Shell and files", zh: "命令与文件" },
  search: { en: "Web search", zh: "联网搜索" },
  mcp: { en: "MCP servers", zh: "MCP 服务器" },
  appearance: { en: "Appearance", zh: "外观" },
  save: { en: "Save", zh: "保存" },
  saved: { en: "Saved", zh: "已保存" },
  tryAgain: { en: "Read it again", zh: "重新读取" },
  nextTurn: {
    en: "Changes apply from the next turn. A running turn keeps its configuration.",
    zh: "改动从下一轮开始生效，正在运行的那一轮不会换配置。",
  },
  notACount: { en: "Enter a whole number above zero.", zh: "请输入大于零的整数。" },
});
