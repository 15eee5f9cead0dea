import { defineStrings } from "../i18n/language.ts";

export const lifecycles = defineStrings({
  unbound: { en: "Waiting for the host", zh: "等待宿主连接" },
  connecting: { en: "Connecting", zh: "连接中" },
  ready: { en: "Idle", zh: "空闲" },
  running: { en: "Running", zh: "运行中" },
  stale: { en: "Host lost", zh: "宿主已失联" },
});

export const routes = defineStrings({
  live: { en: "Live", zh: "实时" },
  queue: { en: "Queue only", zh: "仅排队" },
  bridge: { en: "Queue only", zh: "仅排队" },
});

export const obstacles = defineStrings({
  other_workspace: { en: "It works in another folder", zh: "它在另一个文件夹里工作" },
  no_turn: { en: "Send it one message in Codex first", zh: "请先在 Codex 里给它发一条消息" },
  attached: { en: "Already attached", zh: "已经挂接" },
});

export const waits = defineStrings({
  queued: { en: "Queued", zh: "排队中" },
  running: { en: "Handed over", zh: "已送出" },
  lost: { en: "No reply; it may have run", zh: "未获回复，可能已执行" },
  timed_out: { en: "Expired before it was sent", zh: "送出之前已过期" },
});

export const text = defineStrings({
  attach: { en: "Attach a running session", zh: "挂接正在运行的会话" },
  attachAction: { en: "Attach", zh: "挂接" },
  attachWhy: {
    en: (agent: string) =>
      `The session becomes the agent “${agent}”, with its own model, sandbox and approvals. Longhaul starts nothing, and still runs the checks.`,
    zh: (agent: string) =>
      `该会话将成为智能体“${agent}”，沿用它自己的模型、沙箱和审批。Longhaul 不会启动任何进程，检查仍由 Longhaul 执行。`,
  },
  host: { en: "Host", zh: "宿主" },
  codexHere: { en: "Codex", zh: "Codex" },
  codexOnPort: { en: "Codex on a port", zh: "监听端口的 Codex" },
  worker: { en: "Another program, through MCP", zh: "其他程序（通过 MCP）" },
  threads: { en: "Open threads", zh: "已打开的对话" },
  lookAgain: { en: "Look again", zh: "重新查找" },
  noThreads: {
    en: "Codex has no thread open. Run codex in the goal's folder, and send it a message.",
    zh: "Codex 没有打开的对话。请在目标的文件夹里运行 codex，并给它发一条消息。",
  },
  untitled: { en: "New thread", zh: "新对话" },
  url: { en: "Address", zh: "地址" },
  tokenFile: { en: "Token file", zh: "令牌文件" },
  surface: { en: "Program's name", zh: "程序名称" },
  session: { en: "Its session's id", zh: "它的会话 ID" },
  sessionHint: { en: "Only this session can act as the agent.", zh: "只有这个会话能以该智能体的身份工作。" },
  needsYou: { en: "Waiting for you", zh: "等你处理" },
  attached: { en: "Attached", zh: "已挂接" },
  policy: {
    en: (sandbox: string, approvals: string) =>
      `The host's own sandbox (${sandbox}) and approvals (${approvals}) apply.`,
    zh: (sandbox: string, approvals: string) => `适用宿主自己的沙箱（${sandbox}）和审批（${approvals}）。`,
  },
  grantNote: {
    en: "An attached agent works under its host's sandbox and approvals. The sandbox and network here hold only the checks and the other agents.",
    zh: "挂接的智能体在其宿主的沙箱和审批之下工作。这里的沙箱和网络设置只约束检查和其他智能体。",
  },
  detached: {
    en: "No session is attached, and nothing runs in its place.",
    zh: "目前没有挂接会话，也不会自动改用其他运行时。",
  },
  useManaged: { en: "Let Longhaul run it", zh: "改由 Longhaul 运行" },
  empty: {
    en: "Give the host the automation prompt, or send it a message.",
    zh: "把自动化提示词交给宿主，或给它发一条消息。",
  },
  stale: { en: "The host is lost. Nothing runs in its place.", zh: "宿主已失联，不会自动替换。" },
  reconnect: { en: "Reconnect", zh: "重新连接" },
  requeue: { en: "Requeue", zh: "重新排队" },
  deadLetter: { en: "Dead-letter", zh: "转为死信" },
  fromHost: { en: "Typed in the host", zh: "在宿主中输入" },
  automation: { en: "Automation prompt", zh: "自动化提示词" },
  setupCodex: {
    en: "1. Once, add this to Codex's config.toml, and restart Codex.",
    zh: "1. 把下面的内容加入 Codex 的 config.toml，然后重启 Codex。只需做一次。",
  },
  setupWorker: {
    en: "1. Once, add this to the program's MCP settings.",
    zh: "1. 把下面的内容加入该程序的 MCP 设置。只需做一次。",
  },
  promptStep: {
    en: "2. Start the goal, and give the session this prompt. Longhaul must stay open.",
    zh: "2. 启动目标，再把这段提示词交给该会话。Longhaul 需要保持打开。",
  },
  sendPrompt: { en: "Send the prompt", zh: "发送提示词" },
  detach: { en: "Detach", zh: "解除挂接" },
  detachWhy: {
    en: "The session goes on in its host, and the goal stays as it is. The session can no longer take todos.",
    zh: "该会话在宿主中照常继续，目标也保持不变。它将不能再领取待办。",
  },
  detachDrops: {
    en: (count: number) => `Unanswered messages (${count}) are dead-lettered.`,
    zh: (count: number) => `${count} 条未获回复的消息将转为死信。`,
  },
});

export function hostName(host: string): string {
  return host === "codex" ? "Codex" : host;
}
