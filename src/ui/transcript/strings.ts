import { ourNameFor } from "../../protocol/index.ts";
import { formatCount, plural } from "../i18n/format.ts";
import { defineStrings } from "../i18n/language.ts";

export const text = defineStrings({
  conversation: { en: "Conversation", zh: "对话" },
  you: { en: "You", zh: "你" },
  answer: { en: "Answer", zh: "回答" },
  emptyTitle: {
    en: (folder: string) => `What should be done in ${folder}?`,
    zh: (folder: string) => `要在 ${folder} 里做什么？`,
  },
  latest: { en: "Jump to latest", zh: "回到最新" },
  explain: { en: "Explain", zh: "解释" },
  request: { en: "Show the request behind this", zh: "查看背后的请求" },
  fork: { en: "Fork from here", zh: "从这里分叉" },
  thought: { en: "Reasoning", zh: "思考过程" },
  jobEnded: { en: "Background command ended", zh: "后台命令已结束" },
  note: { en: "Longhaul told the model", zh: "Longhaul 提示模型" },
  tools: { en: (count: number) => plural(count, "tool"), zh: (count: number) => `${formatCount(count)} 个工具` },
  failures: {
    en: (count: number) => `${formatCount(count)} failed`,
    zh: (count: number) => `${formatCount(count)} 个失败`,
  },
  failed: { en: "Failed", zh: "失败" },
  exit: { en: (code: number) => `Exit ${code}`, zh: (code: number) => `退出码 ${code}` },
  allowed: { en: "You allowed it", zh: "你已允许" },
  byRule: { en: "Allowed by a rule", zh: "已由规则允许" },
  denied: { en: "Denied", zh: "已拒绝" },
  notAllowed: { en: "It was not allowed, so it did not run.", zh: "这次调用未获允许，所以没有执行。" },
  nobodyToAsk: { en: "Nobody was there to allow it, so it did not run.", zh: "当时没有人可以确认，所以没有执行。" },
  deferred: { en: "Put to you", zh: "已交给你决定" },
  planning: { en: "Refused in plan mode", zh: "计划模式下不执行" },
  blocked: { en: "Blocked", zh: "已拦截" },
  skipped: { en: "Skipped", zh: "已跳过" },
  never_ran: { en: "Never ran", zh: "未执行" },
  interrupted: { en: "Interrupted", zh: "已中断" },
  preview: { en: (name: string) => `Preview ${name}`, zh: (name: string) => `预览 ${name}` },
  wholeOutput: { en: "Show the whole output", zh: "显示完整输出" },
  continue: { en: "Continue", zh: "继续" },
  otherModel: { en: "Choose another model", zh: "换一个模型" },
  askingService: { en: "Asking the service…", zh: "正在询问服务…" },
  allModels: { en: "Model settings…", zh: "模型设置…" },
  liftLimit: { en: "Continue without a limit", zh: "取消上限并继续" },
  retry: { en: "Try again", zh: "重试" },
  stopped: { en: "Stopped.", zh: "已停止。" },
  crashed: {
    en: "Longhaul closed during this turn. Nothing has been run again.",
    zh: "Longhaul 在这一轮中途退出了。没有任何操作被重新执行。",
  },
  maxSteps: {
    en: (limit: number) => `Paused at the limit of ${plural(limit, "step")} a turn.`,
    zh: (limit: number) => `已达到每轮 ${limit} 步的上限，暂停在这里。`,
  },
  loop: {
    en: (tools: string[]) => `Paused, because the model kept repeating the same calls (${tools.join(", ")}).`,
    zh: (tools: string[]) => `模型一直在重复相同的调用（${tools.join("、")}），已暂停。`,
  },
  retryAt: {
    en: (time: string) => `The service asks you to wait until ${time}.`,
    zh: (time: string) => `服务要求等到 ${time} 再试。`,
  },
});

/** What an empty session says in each mode. */
export const emptyBodies = defineStrings({
  plan: {
    en: "Longhaul reads this folder and proposes a plan. It changes nothing until you accept.",
    zh: "Longhaul 会阅读这个文件夹并提出计划，在你接受之前不做任何改动。",
  },
  ask: {
    en: "Longhaul reads this folder freely and asks before it changes anything. You can stop it at any time.",
    zh: "Longhaul 可以直接读取这个文件夹，改动之前会先问你。你随时可以让它停下。",
  },
  auto: {
    en: "Longhaul changes this folder without asking. Secrets, other folders and what cannot be taken back still ask.",
    zh: "Longhaul 会直接修改这个文件夹。涉及密钥、其他文件夹或无法收回的操作时仍会先问你。",
  },
});

/** What each tool does, in a word. A tool that is not here goes by its own name. */
const verbs = defineStrings({
  read_file: { en: "Read", zh: "读取" },
  write_file: { en: "Write", zh: "写入" },
  write_document: { en: "Write", zh: "写入" },
  edit_file: { en: "Edit", zh: "编辑" },
  delete_file: { en: "Delete", zh: "删除" },
  list_dir: { en: "List", zh: "列出" },
  glob: { en: "Find", zh: "查找" },
  search: { en: "Search", zh: "搜索" },
  shell: { en: "Run", zh: "运行" },
  shell_job: { en: "Background command", zh: "后台命令" },
  recall: { en: "Recall", zh: "回查" },
  ask_user: { en: "Ask", zh: "提问" },
  subagent: { en: "Delegate", zh: "委派" },
  tasks: { en: "Tasks", zh: "任务清单" },
  skill: { en: "Skill", zh: "技能" },
  remember: { en: "Remember", zh: "记住" },
  find_tools: { en: "Look up tools", zh: "查找工具" },
  call_tool: { en: "Call", zh: "调用" },
  web_search: { en: "Web search", zh: "联网搜索" },
  web_fetch: { en: "Fetch", zh: "抓取" },
});

export function verbOf(tool: string): string {
  if (tool.includes("__")) return tool.replace(/^mcp__/, "").replace("__", " › ");
  const ours = ourNameFor(tool);
  return Object.hasOwn(verbs, ours) ? verbs[ours as keyof typeof verbs] : tool;
}
