import { defineStrings } from "../../i18n/language.ts";

/** The labels with which the reader begins a note in brackets, each before any that it starts with. */
const labels = defineStrings({
  "Picture left out": { en: "Picture not shown", zh: "未显示的图片" },
  "Recording left out": { en: "Recording not shown", zh: "未显示的音视频" },
  "Chart left out": { en: "Chart not shown", zh: "未显示的图表" },
  "Diagram left out": { en: "Diagram not shown", zh: "未显示的图示" },
  "Embedded object left out": { en: "Embedded object not shown", zh: "未显示的嵌入对象" },
  "Embedded document left out": { en: "Embedded document not shown", zh: "未显示的嵌入文档" },
  Chart: { en: "Chart", zh: "图表" },
  Series: { en: "Series", zh: "系列" },
  Diagram: { en: "Diagram", zh: "图示" },
  "Watermark or WordArt": { en: "Watermark or WordArt", zh: "水印或艺术字" },
  "From the layout": { en: "From the layout", zh: "来自版式" },
  "Speaker notes": { en: "Speaker notes", zh: "演讲者备注" },
  "comment by": { en: "Comment by", zh: "批注 ·" },
  comment: { en: "Comment", zh: "批注" },
  hidden: { en: "Hidden", zh: "隐藏" },
});

const LABEL = new RegExp(`(?<=^\\[)(${Object.keys(labels).join("|")})(?=[ :\\]])`, "gm");

/** Puts the reader's notes, which are written for a model, in the person's language. */
export function wordNotes(source: string): string {
  return source.replace(LABEL, (label) => labels[label as keyof typeof labels]);
}
