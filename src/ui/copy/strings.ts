import { defineStrings } from "../i18n/language.ts";

export const text = defineStrings({
  use: { en: "Work in a copy", zh: "在副本里工作" },
  inCopy: { en: "In a copy", zh: "在副本里" },
  useHint: {
    en: "Work in a copy: your folder stays as it is until you apply",
    zh: "在副本里工作：应用之前，你的文件夹保持不变",
  },
  leaveHint: { en: "Work in the folder itself", zh: "直接在文件夹里工作" },
  name: { en: "Changes in the copy", zh: "副本里的改动" },
  waiting: {
    en: (count: number) => `${count} ${count === 1 ? "file" : "files"} changed in the copy, not yet in your folder`,
    zh: (count: number) => `副本里改了 ${count} 个文件，尚未应用到你的文件夹`,
  },
  applied: { en: "Applied to your folder", zh: "已应用到你的文件夹" },
  onBranch: {
    en: (branch: string) => `Its commits are on the branch ${branch}.`,
    zh: (branch: string) => `它的提交在分支 ${branch} 上。`,
  },
  onNestedBranch: {
    en: (path: string, branch: string) => `Its commits in ${path} are on the branch ${branch} there.`,
    zh: (path: string, branch: string) => `它在 ${path} 里的提交在该仓库的分支 ${branch} 上。`,
  },
  install: {
    en: (line: string) => `Dependencies changed. Install them with: ${line}`,
    zh: (line: string) => `依赖有变化，请运行：${line}`,
  },
  review: { en: "Review", zh: "查看" },
  apply: { en: "Apply", zh: "应用" },
  undoApply: { en: "Undo apply", zh: "撤销应用" },
  discard: { en: "Discard", zh: "丢弃" },
  discardTitle: { en: "Discard the copy's changes?", zh: "丢弃副本里的改动？" },
  discardNote: {
    en: "Your folder is not touched. The next turn starts from it as it is then. A backup of the changed files is kept with the session. The copy's commits are dropped.",
    zh: "你的文件夹不受影响。下一轮会从它当时的样子开始。改动过的文件会随会话留一份备份，副本里的提交会被丢弃。",
  },
  binary: { en: "binary", zh: "二进制" },
  ignored: {
    en: (count: number) => `Apply also writes ${count} ${count === 1 ? "file" : "files"} that git ignores`,
    zh: (count: number) => `应用时还会写入 ${count} 个被 git 忽略的文件`,
  },
  more: { en: (count: number) => `and ${count} more`, zh: (count: number) => `还有 ${count} 个` },
  notApplied: { en: "Not applied", zh: "未能应用" },
  partlyApplied: { en: "Partly applied", zh: "只应用了一部分" },
  conflict: {
    en: "These conflict with later changes in your folder, so nothing was written.",
    zh: "这些文件与你的文件夹里后来的改动冲突，所以什么都没有写入。",
  },
  folderSide: { en: "your folder", zh: "你的文件夹" },
  copySide: { en: "the copy", zh: "副本" },
  unresolved: {
    en: "These still have conflict markers, so nothing was written.",
    zh: "这些文件里还有冲突标记，所以什么都没有写入。",
  },
  unfinished: {
    en: "These could not be written. The work is kept, and Apply writes the rest.",
    zh: "这些文件没能写入。改动都还在，再次应用会写入剩下的部分。",
  },
  resolve: { en: "Resolve in the copy", zh: "在副本里解决" },
  resolveOrder: {
    en: "Resolve the conflicts with my later changes, keeping the intent of both.",
    zh: "解决与我后来的改动之间的冲突，保留双方的意图。",
  },
  close: { en: "Close", zh: "关闭" },
});

export const conflictNames = defineStrings({
  text: { en: "Both changed the same lines", zh: "双方改了相同的行" },
  binary: { en: "Both changed it; resolving keeps the copy's", zh: "双方都改了；解决时保留副本的" },
  deleted: { en: "One deleted it; resolving keeps the copy's side", zh: "一方删除了它；解决时以副本为准" },
  renamed: { en: "Each gave it another name", zh: "双方改成了不同的名字" },
  type: { en: "Each made it another kind of thing", zh: "双方把它改成了不同的类型" },
});
