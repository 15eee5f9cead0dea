import { formatCount, plural } from "../../i18n/format.ts";
import { defineStrings } from "../../i18n/language.ts";

export const text = defineStrings({
  evidence: { en: "Checks and evidence", zh: "检查与证据" },
  proof: { en: "What is proved", zh: "证明了什么" },
  copyReport: { en: "Copy as Markdown", zh: "复制为 Markdown" },
  changedTests: { en: "Tests that changed:", zh: "改动的测试：" },
  noTests: { en: "No test changed.", zh: "没有改动任何测试。" },
  none: { en: "Each attempt leaves its evidence here.", zh: "每次尝试的证据都会留在这里。" },
  finished: { en: "The goal finished", zh: "目标完成" },
  sinceUndone: { en: "since undone", zh: "后来已撤销" },
  wrote: { en: (words: string) => `You wrote: “${words}”`, zh: (words: string) => `你写道：“${words}”` },
  open: { en: "It waits for your answer.", zh: "正在等你答复。" },
  cancelled: { en: "It was withdrawn.", zh: "已撤回。" },
  chose: { en: (choice: string) => `You chose: ${choice}`, zh: (choice: string) => `你选择了：${choice}` },
  attempt: { en: (number: number) => `Attempt ${number}`, zh: (number: number) => `第 ${number} 次尝试` },
  said: { en: (report: string) => `The agent said: “${report}”`, zh: (report: string) => `智能体自述：“${report}”` },
  displaced: {
    en: (folder: string) => `What the restore replaced is kept in ${folder}`,
    zh: (folder: string) => `恢复时被替换的文件保存在 ${folder}`,
  },
  files: { en: "Files changed", zh: "改动的文件" },
  noFiles: { en: "No file was left changed.", zh: "没有留下任何文件改动。" },
  unlisted: {
    en: (count: number) => `The session's changes show ${plural(count, "more file")}.`,
    zh: (count: number) => `另有 ${formatCount(count)} 个文件，可在会话的改动中查看。`,
  },
  unrecorded: {
    en: (count: number) => `The changes of ${plural(count, "attempt")} were not recorded.`,
    zh: (count: number) => `有 ${formatCount(count)} 次尝试的改动没有记录。`,
  },
  changes: { en: "Changes", zh: "改动" },
  session: { en: "Session", zh: "会话" },
  ledger: { en: "Ledger", zh: "账本" },
});

export const outcomes = defineStrings({
  verified: { en: "Verified", zh: "验证通过" },
  planned: { en: "Made a plan", zh: "制定了计划" },
  progress: { en: "Reported progress", zh: "自述有进展" },
  reported: { en: "Reported done", zh: "自述已完成" },
  review: { en: "Sent for your review", zh: "提交给你验收" },
  asked: { en: "Asked you", zh: "向你提问" },
  check_failed: { en: "Check failed", zh: "检查未通过" },
  check_broken: { en: "Check could not run", zh: "检查无法运行" },
  tampered: { en: "Changed a protected file", zh: "改动了受保护的文件" },
  out_of_scope: { en: "Wrote outside its scope", zh: "超出了写入范围" },
  conflict: { en: "Conflicted with other work", zh: "与其他工作冲突" },
  delivered: { en: "Delivered", zh: "已交付" },
  kept_apart: { en: "You kept it apart", zh: "你选择了单独保留" },
  chat: { en: "Changed files in a chat", zh: "在对话中改动了文件" },
  undone: { en: "You undid it", zh: "你已撤销" },
  unfinished: { en: "Did not finish", zh: "未能完成" },
  interrupted: { en: "Interrupted", zh: "已中断" },
  runtime_failed: { en: "The runtime failed", zh: "运行时出错" },
  accepted: { en: "You accepted it", zh: "你已验收" },
  rejected: { en: "You sent it back", zh: "你已退回" },
});
