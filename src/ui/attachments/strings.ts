import { splitFiles } from "../../protocol/index.ts";
import { defineStrings } from "../i18n/language.ts";

export const text = defineStrings({
  attach: { en: "Attach files", zh: "添加文件" },
  images: { en: "Images", zh: "图片" },
  image: { en: (nth: number) => `Image ${nth}`, zh: (nth: number) => `图片 ${nth}` },
  remove: { en: (nth: number) => `Remove image ${nth}`, zh: (nth: number) => `移除图片 ${nth}` },
  missing: { en: "This image is gone", zh: "图片已丢失" },
  tooLarge: {
    en: (name: string, megabytes: number) =>
      `${name} is over ${megabytes} MB. Put it in the workspace, and type @ to name it.`,
    zh: (name: string, megabytes: number) => `${name} 超过了 ${megabytes} MB。请把它放进工作区，再输入 @ 引用。`,
  },
  unreadable: {
    en: (name: string) => `${name} could not be read. If it is a folder, attach the files in it.`,
    zh: (name: string) => `无法读取 ${name}。如果它是文件夹，请添加其中的文件。`,
  },
  files: { en: "Files", zh: "文件" },
  removeFile: { en: (name: string) => `Remove ${name}`, zh: (name: string) => `移除 ${name}` },
});

/** A message's label in a list: its text, or a word for its files or images if it has no text. */
export function wordsOrImages(message: string): string {
  const { words, paths } = splitFiles(message);
  return words || (paths.length > 0 ? text.files : text.images);
}
