import { defineStrings } from "../i18n/language.ts";

export const text = defineStrings({
  command: { en: "Run this command?", zh: "运行这条命令？" },
  diff: { en: "Make this change?", zh: "做这处修改？" },
  text: { en: "Allow this action?", zh: "允许这项操作？" },
  coversTurn: {
    en: "A yes covers this turn's other changes too. Secrets, your other folders and what cannot be taken back still ask.",
    zh: "允许之后，这一轮的其他改动不再询问。涉及密钥、其他文件夹或无法收回的操作时仍会询问。",
  },
  coversCall: { en: "A yes covers this one call only.", zh: "允许只对这一次调用有效。" },
  coversCallOutside: {
    en: "A yes covers this one call only. Undo does not reach outside the workspace.",
    zh: "允许只对这一次调用有效。工作区之外的改动无法撤销。",
  },
  coversReading: {
    en: "It only reads. A yes to a file covers that file for this turn.",
    zh: "它只读取。允许读取某个文件后，这一轮再读它不再询问。",
  },
  alwaysAllow: { en: "Always allow {rules} in this folder", zh: "在这个文件夹中始终允许 {rules}" },
  alwaysAdd: { en: "Always allow {rules} as part of this workspace", zh: "始终允许 {rules}，把它加入工作区" },
  addedFolder: {
    en: "It is added for reading and changing. The sandbox and undo cover it.",
    zh: "加入后可以读取和修改，沙箱和撤销同样适用。",
  },
  sandboxed: {
    en: "It runs in the sandbox, where it can still read the workspace and use the network.",
    zh: "它在沙箱中运行，但仍可读取工作区并访问网络。",
  },
  unsandboxed: {
    en: "It runs without a sandbox: it can read and change whatever you can, and use the network.",
    zh: "它不在沙箱中运行：你能读写的它都能读写，也能访问网络。",
  },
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
  why: { en: "Why it asks", zh: "询问的原因" },
  noArguments: { en: "It is called without arguments.", zh: "这次调用不带参数。" },
  preview: { en: "What it would do", zh: "将要执行的内容" },
});

/** By tool. */
export const readQuestions = defineStrings({
  read_file: { en: "Read this file?", zh: "读取这个文件？" },
  read: { en: "Read this file?", zh: "读取这个文件？" },
  list_dir: { en: "List this folder?", zh: "列出这个文件夹的内容？" },
  glob: { en: "Look for files in this folder?", zh: "在这个文件夹中查找文件？" },
  search: { en: "Search the text here?", zh: "搜索这里的文本？" },
});
