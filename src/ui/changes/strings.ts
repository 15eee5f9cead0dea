import { formatCount, plural } from "../i18n/format.ts";
import { defineStrings } from "../i18n/language.ts";

export const text = defineStrings({
  scope: { en: "Changes shown", zh: "显示哪些改动" },
  wholeSession: { en: "Whole session", zh: "整个会话" },
  anUndo: { en: "Undo", zh: "撤销" },
  undoOf: { en: (name: string) => `Undo: ${name}`, zh: (name: string) => `撤销：${name}` },
  undoneTurn: { en: (name: string) => `${name} (undone)`, zh: (name: string) => `${name}（已撤销）` },
  partlyUndoneTurn: { en: (name: string) => `${name} (partly undone)`, zh: (name: string) => `${name}（部分撤销）` },
  files: { en: "Changed files", zh: "改动的文件" },
  fileCount: { en: (count: number) => plural(count, "file"), zh: (count: number) => `${formatCount(count)} 个文件` },
  filter: { en: "Filter files", zh: "筛选文件" },
  noMatch: { en: "No changed file has that in its path.", zh: "没有路径与之匹配的改动文件。" },
  clearFilter: { en: "Clear the filter", zh: "清除筛选" },
  noChanges: { en: "There are no changes to files here.", zh: "这里没有文件改动。" },
  back: { en: "Back to the conversation", zh: "返回对话" },
  noLines: {
    en: "No lines to show: this is a folder, a binary file, or text over 2 MB.",
    zh: "没有可显示的行：这是文件夹、二进制文件或超过 2 MB 的文本。",
  },
  sameLines: { en: "No line differs, apart from line endings or encoding.", zh: "除换行符或编码外，没有不同的行。" },
  modes: {
    en: (from: string, to: string) => `Mode changed from ${from} to ${to}.`,
    zh: (from: string, to: string) => `权限从 ${from} 改为 ${to}。`,
  },
  byText: {
    en: "Compared by its text. Changes to formatting and pictures do not show.",
    zh: "按文字内容比较，不显示格式和图片的改动。",
  },
  sameText: {
    en: "Its text is the same. Formatting or pictures may differ.",
    zh: "文字内容相同，格式或图片可能不同。",
  },
  sideBySide: { en: "Side by side", zh: "并排显示" },
  before: { en: "Before", zh: "改动前" },
  after: { en: "After", zh: "改动后" },
  badImage: {
    en: "It is damaged, or of a kind that the window cannot show.",
    zh: "图片已损坏，或是窗口无法显示的格式。",
  },
  more: {
    en: (count: number) => `and ${formatCount(count)} more`,
    zh: (count: number) => `还有 ${formatCount(count)} 项`,
  },
  origins: { en: "Changed by", zh: "改动来源" },
  subagent: { en: "Subagent", zh: "子代理" },
  someCall: { en: "During a turn, by no single call", zh: "发生在某一轮中，无法归到单次调用" },
  turn: { en: "Turn", zh: "这一轮" },
  call: { en: "Call", zh: "调用" },
  approval: { en: "Approval", zh: "批准" },
  request: { en: "Request", zh: "请求" },

  undoTurn: { en: "Undo turn", zh: "撤销这一轮" },
  preview: { en: "Preview the document as it is now", zh: "预览文档现在的样子" },
  undoFile: { en: "Undo file", zh: "撤销此文件" },
  undoHunk: { en: "Undo hunk", zh: "撤销此处" },
  redoHunk: { en: "Bring back", zh: "恢复此处" },
  hunkUndone: {
    en: (path: string) => `One hunk of ${path} was undone.`,
    zh: (path: string) => `已撤销 ${path} 的一处改动。`,
  },
  keptBecause: {
    en: (path: string, cause: string) => `${path} was left as it is. ${cause}.`,
    zh: (path: string, cause: string) => `${path} 保持原样：${cause}。`,
  },
  undoUndo: { en: "Undo the undo", zh: "取消这次撤销" },
  rewind: { en: "Rewind to here", zh: "回退到这里" },
  rewindNote: {
    en: "The conversation goes on from here in a new session, and later changes to files are undone. This session is kept.",
    zh: "对话将从这里在新会话中继续，此后的文件改动会被撤销。当前会话会保留。",
  },
  undoNote: { en: "Check the list first. You can undo this undo too.", zh: "请先核对清单。这次撤销之后也可以取消。" },
  toRestore: { en: "Will be undone", zh: "将要撤销" },
  restored: { en: "Undone", zh: "已撤销" },
  conflicts: { en: "In conflict, so kept as they are", zh: "有冲突，保持原样" },
  meanwhile: { en: "Changed while it ran", zh: "命令运行期间的改动" },
  meanwhileKept: { en: "Changed while it ran, so kept", zh: "命令运行期间的改动，已保留" },
  meanwhileNote: {
    en: "These may be your own changes, so they are kept unless you tick them.",
    zh: "这些可能是你自己的改动，未勾选的会保留。",
  },
  includeAll: { en: "Undo all of these too", zh: "全部一并撤销" },
  partly: { en: "Partly undone", zh: "已部分撤销" },
  finish: { en: "Finish undoing", zh: "撤销其余部分" },
  renamed: { en: "Renamed", zh: "已重命名" },
  repository: { en: "In the repository", zh: "仓库的变化" },
  lostFiles: { en: "Lost, and cannot be brought back", zh: "已丢失，无法找回" },
  kept: { en: "Kept", zh: "保留" },
  byHand: { en: " To put it back by hand:", zh: "如需手动还原：" },
  removed: { en: "Removed by undo", zh: "被撤销移除的文件" },
  removedNote: {
    en: "What an undo removed or replaced in this folder is kept for 30 days. Getting it back overwrites nothing.",
    zh: "此文件夹中被撤销移除或替换的文件会保留 30 天。找回时不会覆盖现有文件。",
  },
  noneRemoved: {
    en: "No undo has removed or replaced a file in this folder.",
    zh: "此文件夹中没有被撤销移除或替换的文件。",
  },
  savedCopies: { en: "Saved copies", zh: "保存的副本" },
  recover: { en: "Get back", zh: "找回" },
  recovered: { en: (path: string) => `Written to ${path}`, zh: (path: string) => `已写入 ${path}` },
  gaps: { en: "Undo cannot restore", zh: "无法恢复" },
  nothing: { en: "No file needs to change.", zh: "没有需要改动的文件。" },
  lost: {
    en: (count: number) => `The checkpoints of ${plural(count, "turn")} are gone, so those changes stay.`,
    zh: (count: number) => `有 ${formatCount(count)} 轮的检查点已不存在，其改动会保留。`,
  },
  force: {
    en: "Restore files in conflict too (their contents are saved first)",
    zh: "同时恢复有冲突的文件（先保存其当前内容）",
  },
  confirmUndo: { en: "Undo", zh: "撤销" },
  confirmRewind: { en: "Rewind", zh: "回退" },
  cancel: { en: "Cancel", zh: "取消" },
  done: { en: "Done", zh: "完成" },
});

export const changeNames = defineStrings({
  added: { en: "Added", zh: "已新增" },
  edited: { en: "Edited", zh: "已修改" },
  deleted: { en: "Deleted", zh: "已删除" },
});

/** What an undo will do to a path. */
export const undoActions = defineStrings({
  added: { en: "Bring back", zh: "找回" },
  edited: { en: "Restore", zh: "还原" },
  deleted: { en: "Remove", zh: "移除" },
  renamed: { en: "Rename back", zh: "改回原名" },
});

/** What an undo has done to a path. */
export const undoResults = defineStrings({
  added: { en: "Brought back", zh: "已找回" },
  edited: { en: "Restored", zh: "已还原" },
  deleted: { en: "Removed", zh: "已移除" },
  renamed: { en: "Renamed back", zh: "已改回原名" },
});

export const conflictCauses = defineStrings({
  changed_since: { en: "It has changed since", zh: "之后又被改动过" },
  clash: { en: "Someone else changed it in between", zh: "期间有别人改动过" },
  unclear: { en: "It is unclear who changed it", zh: "不清楚是谁改动的" },
  other_session: { en: "Another session may have changed it", zh: "可能是另一个会话改动的" },
  unsaved: { en: "It was not saved", zh: "没有保存过副本" },
  lost: { en: "Lost: no copy was saved", zh: "已丢失：没有保存过副本" },
  last_copy: { en: "It may be the last copy of a lost file", zh: "可能是某个无法恢复的文件仅存的副本" },
  meanwhile: { en: "Changed while it ran", zh: "命令运行期间改动" },
  renamed: { en: "Renamed, and the new file is kept", zh: "已重命名，新文件被保留" },
  merging: { en: "Part of a merge that stays open", zh: "属于仍未完成的合并" },
  in_use: { en: "A program has this database open", zh: "有程序正打开着这个数据库" },
  blocked: { en: "Its folder is gone, or something is in the way", zh: "所在文件夹已不存在，或位置被占用" },
  failed: { en: "It could not be written", zh: "无法写入" },
});

export const gapCauses = defineStrings({
  regenerable: { en: "Tools rebuild it", zh: "可由工具重新生成" },
  repository: { en: "A nested repository", zh: "嵌套的仓库" },
  large: { en: "Too large to save", zh: "太大，未保存" },
  crowded: { en: "Too many files to save", zh: "文件太多，未保存" },
  special: { en: "Not a regular file", zh: "不是普通文件" },
  unreadable: { en: "Cannot be read", zh: "无法读取" },
  outside: { en: "Outside the workspace", zh: "在工作区之外" },
});

export const repositoryText = defineStrings({
  head: {
    en: (from: string, to: string) => `HEAD moved from ${from} to ${to}`,
    zh: (from: string, to: string) => `HEAD 从 ${from} 移到了 ${to}`,
  },
  branch: {
    en: (name: string, from: string, to: string) => `Branch ${name} moved from ${from} to ${to}`,
    zh: (name: string, from: string, to: string) => `分支 ${name} 从 ${from} 移到了 ${to}`,
  },
  created: { en: (name: string) => `Branch ${name} was created`, zh: (name: string) => `新建了分支 ${name}` },
  deleted: { en: (name: string) => `Branch ${name} was deleted`, zh: (name: string) => `删除了分支 ${name}` },
  tag: {
    en: (name: string, from: string, to: string) =>
      `Tag ${name} ${!from ? "was created" : !to ? "was deleted" : `moved from ${from} to ${to}`}`,
    zh: (name: string, from: string, to: string) =>
      !from ? `新建了标签 ${name}` : !to ? `删除了标签 ${name}` : `标签 ${name} 从 ${from} 移到了 ${to}`,
  },
  pushed: {
    en: (names: string) => `The remote keeps what was pushed: ${names}`,
    zh: (names: string) => `已推送的提交仍保留在远程：${names}`,
  },
  index: { en: "The index changed", zh: "暂存区有改动" },
  stashes: {
    en: (from: string, to: string) => `The stashes changed, from ${from} to ${to}`,
    zh: (from: string, to: string) => `贮藏有改动，从 ${from} 个变为 ${to} 个`,
  },
  opened: { en: (name: string) => `A ${name} was left open`, zh: (name: string) => `留下了未完成的 ${name}` },
  ended: { en: (name: string) => `A ${name} was ended`, zh: (name: string) => `结束了一次 ${name}` },
});

export const repositoryCauses = defineStrings({
  moved: { en: "The repository has moved since.", zh: "仓库之后又有变化。" },
  meanwhile: { en: "It changed while a longer command ran.", zh: "这些变化发生在一条较长的命令运行期间。" },
  files_kept: {
    en: "A file of its open merge or staged rename is kept, so the repository is left as it is.",
    zh: "未完成的合并或已暂存的重命名中有文件被保留，因此仓库保持原样。",
  },
  by_hand: {
    en: "A rebase is open, or the repository is larger than the workspace.",
    zh: "有未完成的 rebase，或仓库范围大于工作区。",
  },
  failed: { en: "It could not be written.", zh: "无法写入仓库。" },
});
