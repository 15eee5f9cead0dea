import { formatCount, plural } from "../i18n/format.ts";
import { defineStrings } from "../i18n/language.ts";

export const commentText = defineStrings({
  lines: {
    en: (first: number, last: number) => (first === last ? `line ${first}` : `lines ${first}–${last}`),
    zh: (first: number, last: number) => (first === last ? `第 ${first} 行` : `第 ${first}–${last} 行`),
  },
  removedLines: {
    en: (first: number, last: number) => (first === last ? `removed line ${first}` : `removed lines ${first}–${last}`),
    zh: (first: number, last: number) => (first === last ? `已删除的第 ${first} 行` : `已删除的第 ${first}–${last} 行`),
  },
  ofDocument: { en: (place: string) => `${place} of its text`, zh: (place: string) => `文字内容中${place}` },
  on: { en: (place: string) => `Comment on ${place}`, zh: (place: string) => `评论${place}` },
  heading: {
    en: (path: string, place: string) => `${path}, ${place}`,
    zh: (path: string, place: string) => `${path}，${place}`,
  },
  opening: { en: "Please address my comments on these changes.", zh: "请处理我对这些改动的评论。" },
  placeholder: { en: "What should be different here?", zh: "这里应该怎么改？" },
  remove: { en: "Remove the comment", zh: "删除评论" },
  hint: {
    en: "Click a line's number to comment. Shift takes in several lines.",
    zh: "点击行号即可评论，按住 Shift 可选多行。",
  },
  keys: { en: "Lines. The arrows move, and Enter comments.", zh: "差异行。用方向键移动，按 Enter 评论。" },
  unsent: { en: "Unsent comments", zh: "未发送的评论" },
  count: { en: (count: number) => plural(count, "comment"), zh: (count: number) => `${formatCount(count)} 条评论` },
  send: { en: "Send to the agent", zh: "发送给智能体" },
  sendBack: { en: "Send back with comments", zh: "附上评论退回" },
  addTodo: { en: "Add as a todo", zh: "添加为待办" },
  goWithIt: {
    en: (count: number) => `Sending it back also sends your ${plural(count, "comment")} on lines.`,
    zh: (count: number) => `退回时会一并发送你的 ${formatCount(count)} 条行内评论。`,
  },
});
