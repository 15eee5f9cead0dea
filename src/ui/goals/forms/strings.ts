import type { Budget } from "../../../protocol/index.ts";
import { formatCompact, formatCount, plural } from "../../i18n/format.ts";
import { defineStrings } from "../../i18n/language.ts";

export const text = defineStrings({
  save: { en: "Save", zh: "保存" },
  create: { en: "Create", zh: "创建" },
  objective: { en: "Objective", zh: "要达成什么" },
  objectiveExample: { en: "Make the tests pass on Node 24", zh: "让测试在 Node 24 上全部通过" },
  objectiveHint: {
    en: "The next attempt reads the new words. The todos stay as they are.",
    zh: "下一次尝试会读到新的描述，待办保持不变。",
  },
  fromSession: { en: "The session's open tasks become its todos.", zh: "会话中未完成的任务会成为它的待办。" },
  check: { en: "Check", zh: "检查" },
  checkHint: {
    en: "A command that exits with 0 when the work is right. Work that no check covers comes to you for review.",
    zh: "一条命令，结果正确时以 0 退出。没有检查把关的工作会交给你验收。",
  },
  checkMinutes: { en: "Time limit of a check, in minutes", zh: "检查的时限（分钟）" },
  checkMinutesHint: {
    en: "Any check of this goal that runs longer is ended, and fails.",
    zh: "此目标的任何检查一旦超时就会被终止，并记为未通过。",
  },
  notASpan: { en: "Enter a number above zero.", zh: "请输入大于零的数。" },
  folder: { en: "Folder", zh: "文件夹" },
  browse: { en: "Browse…", zh: "浏览…" },
  parallel: { en: "Agents at once", zh: "同时工作的智能体" },
  parallelHint: { en: "Each works in its own copy.", zh: "各自在一份副本里工作。" },
  noFolder: { en: "Choose a folder of your own.", zh: "请选择一个你自己的文件夹。" },
  more: { en: "Todos, agents and more", zh: "待办、智能体及其他" },
  todos: { en: "Todos", zh: "待办" },
  todosHint: {
    en: "One a line. Without any, the agent makes a plan first.",
    zh: "每行一项。留空则由智能体先制定计划。",
  },
  protect: { en: "Protected", zh: "受保护" },
  protectHint: {
    en: "Files that must not change, one pattern a line. An agent that needs to change one asks you.",
    zh: "不得改动的文件，每行一个匹配模式。智能体确实需要改动时会来问你。",
  },
  tests: { en: "Tests", zh: "测试文件" },
  testsHint: {
    en: "One pattern a line; empty for the usual ones. Tests may change, but a check that passes only with changed ones waits for you.",
    zh: "每行一个匹配模式，留空则使用默认列表。测试可以改，但只有改过测试才能通过的检查会等你验收。",
  },
  scripts: {
    en: (paths: string[]) => `What the checks run counts too: ${paths.join(", ")}`,
    zh: (paths: string[]) => `检查所运行的文件也算在内：${paths.join("、")}`,
  },
  before: { en: "The checks, on your files before any work", zh: "开始工作之前的检查结果" },
  running: { en: "Running…", zh: "正在运行…" },
  notRun: { en: "Not run yet.", zh: "尚未运行。" },
  before_failed: { en: "Fails, so a pass will prove the work.", zh: "未通过，所以之后通过就能证明成果。" },
  before_passed: {
    en: "Already passes. Unless new tests fail on the old code, you will review the work.",
    zh: "已经能通过。除非新增的测试在旧代码上失败，否则成果要由你验收。",
  },
  before_broken: {
    en: "Cannot run. Mend it first, unless that is the work.",
    zh: "无法运行。请先修好它，除非这正是要做的工作。",
  },
  ended: { en: (ending: string) => `The check ${ending}.`, zh: (ending: string) => `检查${ending}。` },
  agentsHint: { en: "Names, with commas between them.", zh: "名称之间用逗号分隔。" },

  grantWhy: {
    en: "While you are away, the agents may change files and run commands within these terms. Anything more waits for you, as do secrets and what cannot be taken back, such as a push.",
    zh: "你不在时，智能体可以在以下范围内修改文件、运行命令。超出范围的事、涉及密钥的事，以及推送等无法收回的操作，都会等你决定。",
  },
  grantAndStart: { en: "Grant and start", zh: "授权并启动" },
  place: { en: "Works in", zh: "工作位置" },
  inCopies: {
    en: (agents: number) =>
      agents > 1 ? `Private copies of the folder, up to ${agents} agents at once.` : "A private copy of the folder.",
    zh: (agents: number) => (agents > 1 ? `文件夹的独立副本，最多 ${agents} 个智能体同时工作。` : "文件夹的独立副本。"),
  },
  delivery: { en: "Checked work", zh: "通过检查后" },
  apply: { en: "Goes to the folder at the end.", zh: "最后写入文件夹。" },
  review: { en: "Waits for your review.", zh: "等你审阅后再写入。" },
  branch: { en: "Goes to a git branch.", zh: "写入一个 git 分支。" },
  setup: { en: "Installs with", zh: "安装依赖" },
  noSetup: { en: "No command", zh: "无需命令" },
  sandbox: { en: "Sandbox", zh: "沙箱" },
  sandboxed: { en: "On, for commands and checks.", zh: "已开启，命令和检查都在其中运行。" },
  unsandboxed: {
    en: "Off. A command can do whatever you can on this computer.",
    zh: "未开启。命令在这台电脑上拥有与你相同的权限。",
  },
  network: { en: "Network", zh: "网络" },
  networkOpen: { en: "Open. Commands can reach any address.", zh: "不受限，命令可以访问任何地址。" },
  networkHosts: { en: "Only package registries and the hosts below.", zh: "仅限软件包仓库和下方列出的主机。" },
  hosts: { en: "Allowed hosts", zh: "允许的主机" },
  hostsHint: {
    en: "One a line, such as *.example.com or localhost:5432. Any other waits for you. MCP tools are withheld.",
    zh: "每行一个，例如 *.example.com 或 localhost:5432。访问其他主机要等你决定。MCP 工具不可用。",
  },
  ownRegistries: {
    en: (hosts: string[]) => `Your own registries are allowed too: ${hosts.join(", ")}`,
    zh: (hosts: string[]) => `你配置的仓库也可以访问：${hosts.join("、")}`,
  },
  networkOff: { en: "Off for commands, checks and web tools.", zh: "命令、检查和联网工具都不能联网。" },
  missing: { en: "Named but not found", zh: "已指定但不存在" },
  writes: { en: "Writes outside", zh: "对外写入" },
  proposedCheck: {
    en: "Proposed from the project's files. Change it, or clear it to review the work yourself.",
    zh: "根据项目文件提议。可以修改；清空则由你自己验收。",
  },
  maxCost: { en: "Cost limit", zh: "费用上限" },
  maxCostHint: { en: "In the currency of the model's price.", zh: "以模型价格所用的货币计。" },
  noLimit: { en: "None", zh: "不限" },
  budget: { en: "Budget", zh: "预算" },
  budgetOf: {
    en: ({ attempts, tokens, minutes, cost }: Budget) =>
      `${plural(attempts, "attempt")}, ${formatCompact(tokens)} tokens${cost ? `, a cost of ${cost}` : ""} or ${plural(minutes, "minute")}, whichever ends first.`,
    zh: ({ attempts, tokens, minutes, cost }: Budget) =>
      `${formatCount(attempts)} 次尝试、${formatCompact(tokens)} token${cost ? `、${cost} 的费用` : ""} 或 ${formatCount(minutes)} 分钟，以先用完的为准。`,
  },
  scope: { en: "Write scope", zh: "写入范围" },
  scopeOf: { en: (agent: string) => `Write scope of ${agent}`, zh: (agent: string) => `${agent} 的写入范围` },
  scopeHint: {
    en: "One file or folder a line. A dot is the whole folder.",
    zh: "每行一个文件或文件夹，“.” 表示整个文件夹。",
  },

  budgetWhy: {
    en: "Every attempt is charged, whether it passes or not. At any of these limits the goal waits for you.",
    zh: "每次尝试无论成败都会计入。达到任何一项上限，目标就会停下来等你。",
  },
  quotaWhy: {
    en: "The quota sets the pace. Only accepted attempts count, and the goal goes on by itself when there is room.",
    zh: "配额用来控制节奏：只计入被接受的尝试，有了余量目标就会自动继续。",
  },
  slots: { en: "At most this many accepted", zh: "最多接受几次" },
  windowHours: { en: "In this many hours", zh: "每多少小时" },
  used: { en: (amount: string) => `${amount} used`, zh: (amount: string) => `已用 ${amount}` },

  rebind: { en: "Rebind", zh: "重新绑定" },
  rebindWhy: {
    en: (agent: string) => `The agent “${agent}” keeps its runtime and model until you change them here.`,
    zh: (agent: string) => `除非你在这里更改，智能体“${agent}”会一直使用原来的运行时和模型。`,
  },
  model: { en: "Model", zh: "模型" },
  newSession: { en: "Start a new session, without the conversation so far", zh: "开始新会话，不带之前的对话" },

  newTodo: { en: "New todo", zh: "新建待办" },
  editTodo: { en: "Edit the todo", zh: "编辑待办" },
  removeTodo: { en: "Remove the todo", zh: "移除待办" },
  todo: { en: "What to do", zh: "要做什么" },
  every: { en: "Monitor: minutes between runs", zh: "监控：每隔几分钟运行" },
  once: { en: "Not a monitor", zh: "不是监控" },
  lasting: { en: "Monitor: minutes until it is done", zh: "监控：持续多少分钟" },
  forEver: { en: "Until it is removed", zh: "直到被移除" },
  monitorNeedsCheck: { en: "A monitor needs a check.", zh: "监控必须有一项检查。" },
  priority: { en: "Priority", zh: "优先级" },
  p0: { en: "First", zh: "最高" },
  p1: { en: "High", zh: "高" },
  p2: { en: "Normal", zh: "普通" },
  p3: { en: "Low", zh: "低" },
  p4: { en: "Last", zh: "最低" },
  agent: { en: "Agent", zh: "智能体" },
  anyAgent: { en: "Any", zh: "不限" },
  dependsOn: { en: "Only after", zh: "前置待办" },
  findTodo: { en: "Find another todo", zh: "查找其他待办" },
  dropDependency: { en: "Do not wait for it", zh: "不再等待它" },
});
