import { formatCompact, formatCount, formatDuration, plural } from "../i18n/format.ts";
import { defineStrings } from "../i18n/language.ts";

export const text = defineStrings({
  summary: { en: "Summary of this turn", zh: "本轮小结" },
  files: {
    en: (count: number) => `${plural(count, "file")} changed`,
    zh: (count: number) => `改动了 ${formatCount(count)} 个文件`,
  },
  folders: { en: "Only folders changed", zh: "只改动了文件夹" },
  noFiles: { en: "No file changed", zh: "没有改动文件" },
  left: {
    en: (count: number) => `${plural(count, "path")} not undone`,
    zh: (count: number) => `${formatCount(count)} 项尚未撤销`,
  },
  failed: {
    en: (count: number) => `${plural(count, "command")} failed`,
    zh: (count: number) => `${formatCount(count)} 条命令失败`,
  },
  tasks: {
    en: (count: number) => `${plural(count, "task")} still open`,
    zh: (count: number) => `${formatCount(count)} 项任务未完成`,
  },
  turns: {
    en: (count: number) => `${plural(count, "turn")} ended`,
    zh: (count: number) => `结束了 ${formatCount(count)} 轮`,
  },
  tally: {
    en: (ms: number, tokens: number) => `${formatDuration(ms)} · ${formatCompact(tokens)} tokens`,
    zh: (ms: number, tokens: number) => `用时 ${formatDuration(ms)} · ${formatCompact(tokens)} token`,
  },
  exit: { en: (code: number) => `Exit status ${code}`, zh: (code: number) => `退出码 ${code}` },
  unfinished: { en: "Did not finish", zh: "没有跑完" },
  reportedFailures: { en: "Reported failures", zh: "输出中有失败" },
  needs: { en: "Needs you", zh: "等你处理" },
  approval: { en: "Was not approved", zh: "未获批准" },
  question: { en: "Was not answered", zh: "未获回答" },
  falseClaim: {
    en: "The model says that the tests pass, but their last run failed.",
    zh: "模型说测试已通过，但最后一次运行是失败的。",
  },
  unseenClaim: {
    en: "The model says that the tests pass, but it never saw their last run end.",
    zh: "模型说测试已通过，但它并没有看到最后一次运行的结果。",
  },
  review: { en: "Review", zh: "查看改动" },
  undo: { en: "Undo", zh: "撤销" },
  undone: { en: "Undone", zh: "已撤销" },
  away: { en: "While you were away", zh: "你离开期间" },
  dismiss: { en: "Dismiss", zh: "关闭" },
});
