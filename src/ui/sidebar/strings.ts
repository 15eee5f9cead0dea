import { defineStrings } from "../i18n/language.ts";

export const text = defineStrings({
  sessions: { en: "Sessions", zh: "会话" },
  newIn: { en: (folder: string) => `New session in ${folder}`, zh: (folder: string) => `在 ${folder} 中新建会话` },
  actions: {
    en: (folder: string) => `Actions for the folder ${folder}`,
    zh: (folder: string) => `文件夹 ${folder} 的操作`,
  },
  remove: { en: "Remove from the list", zh: "从列表中移除" },
  more: { en: (count: number) => `Show ${count} more`, zh: (count: number) => `再显示 ${count} 个` },
  noMatch: { en: "No session matches.", zh: "没有匹配的会话。" },
  clear: { en: "Clear the search", zh: "清除搜索" },
  demo: { en: "Scripted", zh: "脚本演示" },
  readOnly: { en: "Read-only", zh: "只读" },
});
