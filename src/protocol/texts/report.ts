import { defineTexts } from "./define.ts";

/** What a goal has proved, as the window, the terminal and its Markdown report say it. */
export const REPORT_TEXTS = defineTexts(() => ({
  "report.verified": { en: "Verified by its checks", zh: "已由检查验证" },
  "report.reviewed": {
    en: "Finished, with {count} of {total} todos accepted in a review and not proved by a check",
    zh: "已完成，{total} 项待办中有 {count} 项是人工验收的，没有检查作证",
  },
  "report.unfinished": {
    en: "Not finished: {done} of {total} todos are done",
    zh: "尚未完成：{total} 项待办已完成 {done} 项",
  },
  "report.undone": { en: "Undone: the work below no longer stands", zh: "已撤销：以下成果已不再成立" },

  "report.before_failed": { en: "Failed before the work.", zh: "工作之前未通过。" },
  "report.before_broken": { en: "Could not run before the work.", zh: "工作之前无法运行。" },
  "report.before_passed": { en: "Already passed before the work.", zh: "工作之前就已通过。" },
  "report.passes": { en: "Passes with it.", zh: "加上成果后通过。" },
  "report.no_pass": { en: "No pass with the work is recorded.", zh: "还没有加上成果后通过的记录。" },
  "report.no_check": { en: "It has no check.", zh: "它没有检查。" },
  "report.no_tests": { en: "No test changed.", zh: "没有改动任何测试。" },

  "report.checks": { en: "Checks", zh: "检查" },
  "report.output": { en: "How it failed", zh: "当时的输出" },
  "report.tests": { en: "Tests that changed", zh: "改动的测试" },
  "report.todos": { en: "Todos", zh: "待办" },
  "report.files": { en: "Files changed", zh: "改动的文件" },
  "report.diff": { en: "Diff", zh: "差异" },
  "report.cost": { en: "Cost", zh: "花费" },
  "report.by_verified": { en: "verified", zh: "已验证" },
  "report.by_reviewed": { en: "accepted in a review", zh: "人工验收" },
  "report.not_done": { en: "not done", zh: "未完成" },
  "report.added": { en: "added", zh: "新增" },
  "report.edited": { en: "edited", zh: "修改" },
  "report.deleted": { en: "deleted", zh: "删除" },
  "report.renamed": { en: "renamed from {path}", zh: "原名 {path}" },
  "report.no_files": { en: "No file changed.", zh: "没有改动任何文件。" },
  "report.more": { en: "and {count} more", zh: "另有 {count} 项" },
  "report.left_out": {
    en: "Files left out of the diff, as secret, binary or too long: {count}.",
    zh: "有 {count} 个文件因涉及密钥、不是文本或过长而没有列入差异。",
  },
  "report.spent": {
    en: "Attempts: {attempts}. Tokens: {tokens}. Minutes: {minutes}.",
    zh: "尝试 {attempts} 次，{tokens} token，{minutes} 分钟。",
  },
}));
