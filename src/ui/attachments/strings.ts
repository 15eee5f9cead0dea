import { defineStrings } from "../i18n/language.ts";

export const text = defineStrings({
  attach: { en: "Attach images", zh: "添加图片" },
  images: { en: "Images", zh: "图片" },
  image: { en: (nth: number) => `Image ${nth}`, zh: (nth: number) => `图片 ${nth}` },
  remove: { en: (nth: number) => `Remove image ${nth}`, zh: (nth: number) => `移除图片 ${nth}` },
  missing: { en: "This image is gone", zh: "图片已丢失" },
  tooLarge: {
    en: (name: string, megabytes: number) => `${name} is over ${megabytes} MB. Make it smaller.`,
    zh: (name: string, megabytes: number) => `${name} 超过了 ${megabytes} MB，请先缩小。`,
  },
  tooMany: {
    en: (most: number) => `A message can have ${most} images at most.`,
    zh: (most: number) => `一条消息最多带 ${most} 张图片。`,
  },
  notImage: {
    en: (name: string) => `${name} is not a PNG, JPEG, GIF or WebP image. To use a file in the workspace, type @.`,
    zh: (name: string) => `${name} 不是 PNG、JPEG、GIF 或 WebP 图片。要引用工作区里的文件，请输入 @。`,
  },
});

/** A message's label in a list: its text, or a word for images if it has no text. */
export function wordsOrImages(words: string): string {
  return words || text.images;
}
