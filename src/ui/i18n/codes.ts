import type { FailureCode, Reason, Text } from "../../protocol/index.ts";
import { t, translate, type Worded, worded } from "../../protocol/index.ts";
import { defineStrings, language } from "./language.ts";

const failures = defineStrings({
  bad_config: { en: "The settings are not valid.", zh: "设置无效。" },
  no_model: { en: "No model is set up yet.", zh: "还没有配置模型。" },
  not_found: { en: "It was not found.", zh: "没有找到。" },
  session_busy: { en: "This session is in use.", zh: "这个会话正在使用中。" },
  session_foreign: { en: "This session is read-only until you adopt it.", zh: "接管之前，这个会话是只读的。" },
  bad_ledger: { en: "The session's records are damaged.", zh: "会话记录已损坏。" },
  disk: { en: "The disk could not be read or written.", zh: "无法读写磁盘。" },
  bad_input: { en: "That input is not valid.", zh: "输入无效。" },
  refused: { en: "That was refused.", zh: "操作被拒绝。" },
  too_large: { en: "That is too large.", zh: "内容过大。" },
  stale_file: { en: "The file changed after it was read.", zh: "文件在读取之后又有改动。" },
  encoding: { en: "The file's encoding cannot hold that text.", zh: "文件的编码无法保存这段文字。" },
  timeout: { en: "It took too long.", zh: "等待超时。" },
  unavailable: { en: "That is not available right now.", zh: "暂时不可用。" },
  bad_key: { en: "The service refused the API key.", zh: "服务拒绝了这个 API 密钥。" },
  quota: { en: "The account's quota is used up.", zh: "账户额度已用完。" },
  max_cost: { en: "The session's cost limit holds it back.", zh: "会话受到费用上限的限制。" },
  bad_model: { en: "The service does not know this model.", zh: "服务不认识这个模型。" },
  rate_limited: { en: "The service is limiting requests.", zh: "服务正在限流。" },
  network: { en: "The connection to the model failed.", zh: "与模型的连接失败。" },
  certificate: { en: "The service's certificate is not trusted.", zh: "服务的证书不受信任。" },
  overflow: { en: "The request is too long for the model.", zh: "请求超出了模型的上下文长度。" },
  cut_off: { en: "The reply was cut off.", zh: "回复被截断了。" },
  reasoning_void: { en: "The service refused its earlier reasoning.", zh: "服务拒绝了之前的思考内容。" },
  reasoning_required: { en: "The service wants its earlier reasoning back.", zh: "服务要求回传之前的思考内容。" },
  content_filter: { en: "The service's content filter blocked this.", zh: "内容被服务的过滤器拦截。" },
  provider: { en: "The service reported an error.", zh: "服务返回了错误。" },
  stopped: { en: "It was stopped.", zh: "已停止。" },
  internal: { en: "Longhaul ran into a fault of its own.", zh: "Longhaul 自身出了错。" },
});

const reasons = defineStrings({
  changes_file: { en: (path: string) => `It changes ${path}.`, zh: (path: string) => `它会修改 ${path}。` },
  runs_program: {
    en: (program: string) => `It runs ${program}, which may change things.`,
    zh: (program: string) => `它会运行 ${program}，可能产生改动。`,
  },
  not_understood: {
    en: (syntax: string) => `It uses ${syntax}, which cannot be shown to only read.`,
    zh: (syntax: string) => `它用到了 ${syntax}，无法确认是只读的。`,
  },
  secret_file: {
    en: (path: string) => `It reaches ${path}, which may hold secrets.`,
    zh: (path: string) => `它会访问 ${path}，其中可能有密钥。`,
  },
  outside_workspace: {
    en: (path: string) => `It names ${path}, which is outside the workspace.`,
    zh: (path: string) => `它涉及工作区之外的 ${path}。`,
  },
  pushes: {
    en: (command: string) => `It pushes to a remote (${command}), which cannot be taken back.`,
    zh: (command: string) => `它会推送到远程仓库（${command}），推送之后无法收回。`,
  },
  publishes: {
    en: (command: string) => `It publishes (${command}), which cannot be taken back.`,
    zh: (command: string) => `它会对外发布（${command}），发布之后无法收回。`,
  },
  deploys: {
    en: (command: string) => `It deploys or changes another system (${command}), which cannot be taken back.`,
    zh: (command: string) => `它会部署或改动其他系统（${command}），之后无法收回。`,
  },
  discards: {
    en: (command: string) => `It discards data that undo does not save (${command}).`,
    zh: (command: string) => `它会丢弃撤销功能没有保存的数据（${command}）。`,
  },
  ends_processes: {
    en: (command: string) => `It ends processes by name (${command}), perhaps your own.`,
    zh: (command: string) => `它会按名称结束进程（${command}），可能包括你自己的进程。`,
  },
  unsaved: {
    en: (path: string) => `It overwrites or removes ${path}, which cannot be saved first.`,
    zh: (path: string) => `它会覆盖或删除 ${path}，而它无法事先备份。`,
  },
  force_push: { en: "It overwrites or deletes history on a remote.", zh: "它会覆盖或删除远程仓库的历史。" },
  protected_folder: {
    en: (path: string) => `It changes or removes ${path}, which undo cannot restore.`,
    zh: (path: string) => `它会修改或删除 ${path}，且无法撤销。`,
  },
  unclear_delete: {
    en: (path: string) => `It deletes ${path} recursively, and what that covers is unclear.`,
    zh: (path: string) => `它会递归删除 ${path}，而删除范围不明确。`,
  },
  host_asks: {
    en: (why: string) => (why ? `Codex asks, and gives this reason: ${why}` : "Codex asks before it goes on."),
    zh: (why: string) => (why ? `Codex 请求批准，理由是：${why}` : "Codex 请求批准后再继续。"),
  },
  leaves_sandbox: { en: "It asks to run outside the sandbox.", zh: "它要求在沙箱之外运行。" },
  worker_writes: {
    en: (folder: string) => `It starts a worker that writes under ${folder}.`,
    zh: (folder: string) => `它会派出一个在 ${folder} 下写文件的子代理。`,
  },
  composed_address: {
    en: (host: string) => `It fetches an address at ${host} that came from neither you, a search nor a page.`,
    zh: (host: string) => `它要抓取 ${host} 上的一个地址，而这个地址并非来自你、搜索结果或网页。`,
  },
  private_address: {
    en: (host: string) => `It reaches ${host}, which is on this computer or a private network.`,
    zh: (host: string) => `它会访问 ${host}，该地址位于本机或内网。`,
  },
  sends_secret: {
    en: (place: string) => `It would send a secret out in ${place}.`,
    zh: (place: string) => `它会通过 ${place} 把密钥发送出去。`,
  },
  mcp_tool: {
    en: (tool: string) => `It runs the MCP tool ${tool}, which may change things.`,
    zh: (tool: string) => `它会运行 MCP 工具 ${tool}，可能产生改动。`,
  },
  lasting_instruction: {
    en: (path: string) => `It adds an instruction to ${path}, which every workspace follows.`,
    zh: (path: string) => `它会向 ${path} 添加一条指令，所有工作区都会遵循。`,
  },
  too_complex: { en: "It is too large or too deeply nested to be checked.", zh: "它过长或嵌套过深，无法检查。" },
  own_records: {
    en: (path: string) => `It writes to ${path}, which is among Longhaul's own records.`,
    zh: (path: string) => `它会写入 ${path}，那是 Longhaul 自己的记录。`,
  },
  harms_system: {
    en: (command: string) => `It would wipe a disk or a home folder, or stop the computer (${command}).`,
    zh: (command: string) => `它会清空磁盘或主目录，或让电脑关机（${command}）。`,
  },
});

export function failureSentence(code: FailureCode): string {
  return failures[code];
}

/** A text from the engine, in the language in use. */
export function localized(text: Worded): string {
  return translate(forWindow(text), language.get());
}

/** The engine says how to set a model in a terminal. The window has its own way. */
function forWindow(text: Worded): Worded {
  const { i18n } = text;
  const [why, how] = Array.isArray(i18n) ? i18n : [];
  if (!why || !hasKey(how, "profile.how_to_set")) return text;
  const here = t("profile.how_to_set_in_window");
  return worded(hasKey(why, "profile.none") ? here : [why, here]);
}

function hasKey(text: Text | undefined, key: string): boolean {
  return typeof text === "object" && "key" in text && text.key === key;
}

export function reasonSentence({ code, subject = "" }: Reason): string {
  const sentence = reasons[code];
  return typeof sentence === "string" ? sentence : sentence(subject);
}
