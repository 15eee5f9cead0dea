import { defineStrings } from "../i18n/language.ts";

export const modeNames = defineStrings({
  plan: { en: "Plan", zh: "计划" },
  ask: { en: "Ask", zh: "询问" },
  auto: { en: "Auto", zh: "自动" },
});

export const modeMeanings = defineStrings({
  plan: { en: "Reads and proposes a plan. Changes nothing.", zh: "只阅读并提出计划，不做任何改动。" },
  ask: { en: "Asks before a turn's first change.", zh: "每一轮第一次改动之前先问你。" },
  auto: {
    en: "Asks only about secrets, other folders and what cannot be taken back.",
    zh: "只在涉及密钥、其他文件夹或无法收回的操作时问你。",
  },
});

export const text = defineStrings({
  mode: { en: (name: string) => `Mode: ${name}`, zh: (name: string) => `模式：${name}` },
  nextMode: { en: "Next mode, in the message box", zh: "在输入框中切换模式" },
  ownTurns: {
    en: "For your own messages. The goal's work follows its grant.",
    zh: "只对你发的消息有效，目标的工作以授权为准。",
  },

  planReady: { en: "Go ahead with this plan?", zh: "按这个计划进行？" },
  planTerms: {
    en: "Accepting allows the next turn's changes. Or reply to refine it.",
    zh: "接受即允许下一轮的改动。也可以回复来调整计划。",
  },
  refining: {
    en: "Send your reply to refine the plan, or clear it to accept.",
    zh: "发送回复来调整计划，或清空后接受。",
  },
  accept: { en: "Accept plan", zh: "接受计划" },
  goAhead: { en: "Go ahead with the plan.", zh: "按计划进行。" },

  permissions: { en: "Permissions", zh: "权限" },
  workspace: { en: "Workspace", zh: "工作区" },
  noWorkspace: {
    en: "Open a folder first. Each has its own rules.",
    zh: "请先打开一个文件夹。每个文件夹有自己的规则。",
  },
  rules: { en: "Always allowed", zh: "始终允许" },
  rulesHint: {
    en: "A command that starts with a rule runs without asking. What is chained to it still asks.",
    zh: "以规则开头的命令不再询问，与它串联的其他命令仍会询问。",
  },
  newRule: { en: "A command's start, such as npm test, or an MCP tool", zh: "命令的开头（如 npm test）或 MCP 工具名" },
  addRule: { en: "Add rule", zh: "添加规则" },
  folders: { en: "Added folders", zh: "添加的文件夹" },
  foldersHint: {
    en: "An added folder is part of the workspace, for reading and changing. The sandbox and undo cover it.",
    zh: "添加的文件夹算作工作区的一部分，可以读取和修改，沙箱和撤销同样适用。",
  },
  addFolder: { en: "Add a folder", zh: "添加文件夹" },
  remove: { en: (rule: string) => `Remove ${rule}`, zh: (rule: string) => `移除 ${rule}` },
  atOnce: {
    en: "Changes hold from the next call on, also in a running turn.",
    zh: "改动从下一次调用起生效，正在运行的那一轮也不例外。",
  },
});
