import { defineTexts } from "./define.ts";

export const SYSTEM_TEXTS = defineTexts({
  "disk.full": { en: "The disk is full ({words}).", zh: "磁盘已满（{words}）。" },
  "disk.quota": { en: "The disk quota is used up ({words}).", zh: "磁盘配额已用完（{words}）。" },
  "disk.file_too_large": {
    en: "The file has reached the size limit of this system ({words}).",
    zh: "文件达到了本系统的大小上限（{words}）。",
  },
  "disk.read_only": { en: "The disk is read-only ({words}).", zh: "磁盘是只读的（{words}）。" },
  "disk.denied": { en: "Permission is denied ({words}).", zh: "没有权限（{words}）。" },
  "disk.error": { en: "The disk reported an error ({words}).", zh: "磁盘报告了错误（{words}）。" },

  "input.field": { en: "{field}: {fault}", zh: "{field}：{fault}" },
  "input.issues": { en: "{first}; {next}", zh: "{first}；{next}" },
});
