import { defineStrings } from "../i18n/language.ts";

export const text = defineStrings({
  command: { en: "Run this command?", zh: "运行这条命令？" },
  diff: { en: "Make this change?", zh: "做这处修改？" },
  text: { en: "Allow this action?", zh: "允许这项操作？" },
  coversTurn: {
    en: "A yes covers this turn's other changes too. Secret files, paths outside the workspace and force pushes still ask.",
    zh: "允许之后，这一轮的其他改动不再询问。涉及密钥文件、工作区之外的路径或强制推送时仍会询问。",
  },
  coversCall: { en: "A yes covers this one call only.", zh: "允许只对这一次调用有效。" },
  sandboxed: {
    en: "It runs in the sandbox, where it can still read the workspace and use the network.",
    zh: "它在沙箱中运行，但仍可读取工作区并访问网络。",
  },
  unsandboxed: {
    en: "It runs without a sandbox: it can read and change whatever you can, and use the network.",
    zh: "它不在沙箱中运行：你能读写的它都能读写，也能访问网络。",
  },
  irreversible: { en: "Longhaul cannot undo it.", zh: "Longhaul 无法撤销它。" },
  gaps: {
    en: (paths: string[], more: number) =>
      `Undo cannot restore changes to ${paths.join(", ")}${more > 0 ? ` and ${more} more` : ""}.`,
    zh: (paths: string[], more: number) =>
      `对 ${paths.join("、")} ${more > 0 ? `及另外 ${more} 处` : ""}的改动无法撤销。`,
  },
  allowTurn: { en: "Allow this turn", zh: "允许这一轮" },
  allowOnce: { en: "Allow once", zh: "允许这一次" },
  deny: { en: "Deny", zh: "拒绝" },
  stop: { en: "Stop", zh: "停止" },
  note: { en: "Reason to deny (optional)", zh: "拒绝的理由（可不填）" },
  question: { en: "A question for you", zh: "有个问题要问你" },
  ownAnswer: { en: "Answer in your own words", zh: "用你自己的话回答" },
  answer: { en: "Answer", zh: "回答" },
  moreBelow: { en: "There is more below. Scroll to read all of it.", zh: "下面还有内容，请滚动看完。" },
  preview: { en: "What it would do", zh: "将要执行的内容" },
});
