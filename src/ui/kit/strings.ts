import { formatCount, plural } from "../i18n/format.ts";
import { defineStrings } from "../i18n/language.ts";

export const text = defineStrings({
  close: { en: "Close", zh: "关闭" },
  cancel: { en: "Cancel", zh: "取消" },
  copy: { en: "Copy", zh: "复制" },
  copied: { en: "Copied", zh: "已复制" },
  find: { en: "Find in this view", zh: "在当前视图中查找" },
  previousHit: { en: "Previous match", zh: "上一个" },
  nextHit: { en: "Next match", zh: "下一个" },
  noHits: { en: "No matches", zh: "没有结果" },
  hits: {
    en: (at: number, count: number) => `${formatCount(at)} of ${formatCount(count)}`,
    zh: (at: number, count: number) => `${formatCount(at)} / ${formatCount(count)}`,
  },
  moreLines: {
    en: (count: number) => `Show ${plural(count, "more line")}`,
    zh: (count: number) => `显示其余 ${formatCount(count)} 行`,
  },
  diagram: { en: "Diagram", zh: "图表" },
  diagramSource: { en: "The diagram's source", zh: "图表源码" },
  badDiagram: { en: "This diagram could not be drawn.", zh: "这张图表无法绘制。" },
  unchanged: {
    en: (count: number) => plural(count, "unchanged line"),
    zh: (count: number) => `${formatCount(count)} 行未改动`,
  },
  noNewline: { en: "No newline at end of file", zh: "文件末尾没有换行符" },
  footnotes: { en: "Footnotes", zh: "脚注" },
  image: { en: (name: string) => `Image, not loaded: ${name}`, zh: (name: string) => `图片（未加载）：${name}` },
});
