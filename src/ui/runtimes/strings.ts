import { defineStrings } from "../i18n/language.ts";

export const text = defineStrings({
  runtime: { en: "Runtime", zh: "运行时" },
  runsOn: { en: (name: string) => `Runtime: ${name}`, zh: (name: string) => `运行时：${name}` },
  choose: { en: "Choose a new session's runtime", zh: "为新会话选择运行时" },
  why: {
    en: "A session keeps its runtime. Approvals, the sandbox, undo and the ledger work the same on the built-in one, Pi and dsh.",
    zh: "会话的运行时一经选定就不再改变。审批、沙箱、撤销和账本在内置运行时、Pi 和 dsh 上都一样。",
  },
  use: { en: "Use this runtime", zh: "使用这个运行时" },
  version: { en: (version: string) => `Ready, version ${version}`, zh: (version: string) => `已就绪，版本 ${version}` },
  found: { en: "Installed", zh: "已安装" },
  untested: {
    en: (state: string) => `Never tested with Longhaul. ${state}`,
    zh: (state: string) => `未经 Longhaul 实测。${state}`,
  },
  otherAgents: { en: "ACP agents that are not installed", zh: "尚未安装的 ACP 智能体" },
  notAudited: {
    en: (name: string) => `${name} uses its own login, model and tools. Its requests are not in Longhaul's audit.`,
    zh: (name: string) => `${name} 使用它自己的登录、模型和工具。它的请求不在 Longhaul 的审计里。`,
  },
  skills: { en: (names: string) => `Skills: ${names}`, zh: (names: string) => `技能：${names}` },
  extensions: { en: (names: string) => `Extensions: ${names}`, zh: (names: string) => `扩展：${names}` },
  trusted: { en: "Trusted", zh: "已信任" },
  untrusted: { en: "Not used until you trust it", zh: "信任后才会使用" },
  changed: { en: "Changed since you trusted it", zh: "信任之后有改动" },
  trust: { en: "Trust", zh: "信任" },
  distrust: { en: "Stop trusting", zh: "取消信任" },
  install: { en: "Install", zh: "安装" },
  installNamed: { en: (name: string) => `Install ${name}`, zh: (name: string) => `安装 ${name}` },
  installing: { en: "Installing", zh: "安装中" },
});
