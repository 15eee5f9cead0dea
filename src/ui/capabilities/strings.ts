import { defineStrings } from "../i18n/language.ts";

export const text = defineStrings({
  extensions: { en: "Extensions", zh: "扩展" },
  about: {
    en: "An extension lets goals act outside their folder. Installing one grants nothing: each goal is given the operations that you choose.",
    zh: "扩展让目标能在文件夹之外做事。安装本身不授予任何权限：每个目标只能使用你为它选定的操作。",
  },
  source: { en: "Folder or manifest", zh: "文件夹或清单文件" },
  sourceHint: {
    en: "Installing runs its server, with your rights and outside the sandbox.",
    zh: "安装时会运行它的服务器，拥有你的全部权限，且不在沙箱内。",
  },
  install: { en: "Install", zh: "安装" },
  installComputer: { en: "Install computer use", zh: "安装电脑操作" },
  enable: { en: "Enable", zh: "启用" },
  disable: { en: "Disable", zh: "停用" },
  doctor: { en: "Run the doctor", zh: "运行诊断" },
  healthy: { en: "It passed the doctor.", zh: "诊断通过。" },
  rollBack: {
    en: (version: string, revision: string) => `Roll back to ${version} (${revision})`,
    zh: (version: string, revision: string) => `回滚到 ${version}（${revision}）`,
  },
  uninstall: { en: "Uninstall", zh: "卸载" },
  uninstallTitle: { en: (name: string) => `Uninstall ${name}?`, zh: (name: string) => `卸载 ${name}？` },
  uninstallBody: {
    en: "All its revisions are removed. Goals keep their progress, and lose its tools.",
    zh: "它的所有修订都会被删除。目标的进度不变，但不能再使用它的工具。",
  },
  actionsFor: { en: (name: string) => `Actions for ${name}`, zh: (name: string) => `${name} 的操作` },
  capabilities: { en: "Capabilities", zh: "能力" },
  add: { en: "Add", zh: "添加" },
  addTitle: { en: "Give this goal a capability", zh: "为这个目标添加能力" },
  capability: { en: "Capability", zh: "能力" },
  pinned: {
    en: (revision: string) => `At revision ${revision} only. If the extension changes, the goal loses these tools.`,
    zh: (revision: string) => `仅限修订 ${revision}。扩展一旦变更，目标就不能再使用这些工具。`,
  },
  bind: { en: "Allow these", zh: "允许所选操作" },
  unbind: { en: (name: string) => `Take back ${name}`, zh: (name: string) => `收回 ${name}` },
  none: { en: "This goal can do nothing through an extension.", zh: "这个目标还不能通过扩展做任何事。" },
  receipts: { en: "Receipts", zh: "回执" },
  attempt: { en: (number: number) => `Attempt ${number}`, zh: (number: number) => `第 ${number} 次尝试` },
  reconciled: { en: "by your word", zh: "经你确认" },
});

export const effects = defineStrings({
  read: { en: "reads", zh: "只读" },
  write: { en: "changes things, and cannot be undone", zh: "会做出更改，无法撤销" },
});

export const states = defineStrings({
  ready: { en: "Ready", zh: "就绪" },
  disabled: { en: "Disabled", zh: "已停用" },
  failed: { en: "Failed the doctor", zh: "诊断未通过" },
  missing: { en: "Not installed", zh: "未安装" },
  changed: { en: "Revision changed: add it again", zh: "修订已变更，请重新添加" },
  unconsented: { en: "Model or host changed: allow it again", zh: "模型或宿主已变更，请重新允许" },
});

export const statuses = defineStrings({
  pending: { en: "Being sent", zh: "正在发送" },
  committed: { en: "Took effect", zh: "已生效" },
  failed: { en: "No effect", zh: "未生效" },
  unknown: { en: "Outcome unknown", zh: "结果未知" },
});

/** Enough of a digest to tell revisions apart by eye. */
export function shortRevision(revision: string): string {
  return revision.slice(0, 8);
}
