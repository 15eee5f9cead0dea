import { defineStrings } from "../../i18n/language.ts";

export const text = defineStrings({
  diff: { en: "Show the diff", zh: "查看差异" },
  apply: { en: "Apply", zh: "应用" },
  undo: { en: "Undo the goal", zh: "撤销目标" },
  applyTitle: { en: "Write the accepted work to your folder?", zh: "把已接受的成果写入你的文件夹？" },
  undoTitle: { en: "Take back all that this goal wrote?", zh: "撤销这个目标写入的全部内容？" },
  applyNote: { en: "Your own edits are kept, and you can undo this.", zh: "你自己的改动会保留，之后也可以撤销。" },
  undoNote: { en: "The goal stops. Your own edits are kept.", zh: "目标会停止，你自己的改动会保留。" },
  conflicts: {
    en: "These conflict with your edits, and stay as you have them:",
    zh: "以下文件与你的改动冲突，会保持你的版本：",
  },
  nothing: { en: "No file would change.", zh: "不会改动任何文件。" },
  waiting: { en: "Not in your folder yet.", zh: "尚未写入你的文件夹。" },
  applied: { en: "In your folder.", zh: "已写入你的文件夹。" },
  apart: { en: "Kept apart from your folder.", zh: "单独保留，没有写入你的文件夹。" },
  undone: { en: "Undone. None of this is in your folder.", zh: "已撤销，你的文件夹里不再有这些改动。" },
  branch: { en: (name: string) => `On the branch ${name}.`, zh: (name: string) => `在分支 ${name} 上。` },
  commits: {
    en: (name: string) => `The agents' commits are on the branch ${name}.`,
    zh: (name: string) => `智能体的提交在分支 ${name} 上。`,
  },
});
