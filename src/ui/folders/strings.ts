import { defineStrings } from "../i18n/language.ts";

export const text = defineStrings({
  title: { en: "Choose a folder to work in", zh: "选择要在其中工作的文件夹" },
  path: { en: "Folder path", zh: "文件夹路径" },
  up: { en: "Parent folder", zh: "上一级文件夹" },
  none: { en: "There are no folders in here.", zh: "这里没有子文件夹。" },
  open: { en: "Open this folder", zh: "打开这个文件夹" },
});
