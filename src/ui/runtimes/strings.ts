import { defineStrings } from "../i18n/language.ts";

export const text = defineStrings({
  runtime: { en: "Runtime", zh: "运行时" },
  runsOn: { en: (name: string) => `Runtime: ${name}`, zh: (name: string) => `运行时：${name}` },
  choose: { en: "Choose a new session's runtime", zh: "为新会话选择运行时" },
  why: {
    en: "A session keeps its runtime. Approvals, the sandbox, undo and the ledger work the same on each.",
    zh: "会话的运行时一经选定就不再改变。审批、沙箱、撤销和账本在每种运行时上都一样。",
  },
  use: { en: "Use this runtime", zh: "使用这个运行时" },
  version: { en: (version: string) => `Ready, version ${version}`, zh: (version: string) => `已就绪，版本 ${version}` },
  install: { en: "Install", zh: "安装" },
  installNamed: { en: (name: string) => `Install ${name}`, zh: (name: string) => `安装 ${name}` },
  installing: { en: "Installing", zh: "安装中" },
});
