import type { Language } from "./language.ts";
import type { Reason, ReasonCode } from "./policy.ts";

const SENTENCES: Record<ReasonCode, Record<Language, string | ((subject: string) => string)>> = {
  changes_file: { en: (path) => `It changes ${path}.`, zh: (path) => `它会修改 ${path}。` },
  runs_program: {
    en: (program) => `It runs ${program}, which may change things.`,
    zh: (program) => `它会运行 ${program}，可能产生改动。`,
  },
  not_understood: {
    en: (syntax) => `It uses ${syntax}, which cannot be shown to only read.`,
    zh: (syntax) => `它用到了 ${syntax}，无法确认是只读的。`,
  },
  secret_file: {
    en: (path) => `It reaches ${path}, which may hold secrets.`,
    zh: (path) => `它会访问 ${path}，其中可能有密钥。`,
  },
  outside_workspace: {
    en: (path) => `It names ${path}, which is outside the workspace.`,
    zh: (path) => `它涉及工作区之外的 ${path}。`,
  },
  pushes: {
    en: (command) => `It pushes to a remote (${command}), which cannot be taken back.`,
    zh: (command) => `它会推送到远程仓库（${command}），推送之后无法收回。`,
  },
  publishes: {
    en: (command) => `It publishes (${command}), which cannot be taken back.`,
    zh: (command) => `它会对外发布（${command}），发布之后无法收回。`,
  },
  deploys: {
    en: (command) => `It deploys or changes another system (${command}), which cannot be taken back.`,
    zh: (command) => `它会部署或改动其他系统（${command}），之后无法收回。`,
  },
  discards: {
    en: (command) => `It discards data that undo does not save (${command}).`,
    zh: (command) => `它会丢弃撤销功能没有保存的数据（${command}）。`,
  },
  ends_processes: {
    en: (command) => `It ends processes by name (${command}), perhaps your own.`,
    zh: (command) => `它会按名称结束进程（${command}），可能包括你自己的进程。`,
  },
  unsaved: {
    en: (path) => `It overwrites or removes ${path}, which cannot be saved first.`,
    zh: (path) => `它会覆盖或删除 ${path}，而它无法事先备份。`,
  },
  force_push: { en: "It overwrites or deletes history on a remote.", zh: "它会覆盖或删除远程仓库的历史。" },
  protected_folder: {
    en: (path) => `It changes or removes ${path}, which undo cannot restore.`,
    zh: (path) => `它会修改或删除 ${path}，且无法撤销。`,
  },
  unclear_delete: {
    en: (path) => `It deletes ${path} recursively, and what that covers is unclear.`,
    zh: (path) => `它会递归删除 ${path}，而删除范围不明确。`,
  },
  host_asks: {
    en: (why) => (why ? `Codex asks, and gives this reason: ${why}` : "Codex asks before it goes on."),
    zh: (why) => (why ? `Codex 请求批准，理由是：${why}` : "Codex 请求批准后再继续。"),
  },
  leaves_sandbox: { en: "It asks to run outside the sandbox.", zh: "它要求在沙箱之外运行。" },
  worker_writes: {
    en: (folder) => `It starts a worker that writes under ${folder}.`,
    zh: (folder) => `它会派出一个在 ${folder} 下写文件的子代理。`,
  },
  composed_address: {
    en: (host) => `It fetches an address at ${host} that came from neither you, a search nor a page.`,
    zh: (host) => `它要抓取 ${host} 上的一个地址，而这个地址并非来自你、搜索结果或网页。`,
  },
  private_address: {
    en: (host) => `It reaches ${host}, which is on this computer or a private network.`,
    zh: (host) => `它会访问 ${host}，该地址位于本机或内网。`,
  },
  sends_secret: {
    en: (place) => `It would send a secret out in ${place}.`,
    zh: (place) => `它会通过 ${place} 把密钥发送出去。`,
  },
  mcp_tool: {
    en: (tool) => `It runs the MCP tool ${tool}, which may change things.`,
    zh: (tool) => `它会运行 MCP 工具 ${tool}，可能产生改动。`,
  },
  lasting_instruction: {
    en: (path) => `It adds an instruction to ${path}, which every workspace follows.`,
    zh: (path) => `它会向 ${path} 添加一条指令，所有工作区都会遵循。`,
  },
  too_complex: { en: "It is too large or too deeply nested to be checked.", zh: "它过长或嵌套过深，无法检查。" },
  own_records: {
    en: (path) => `It writes to ${path}, which is among Longhaul's own records.`,
    zh: (path) => `它会写入 ${path}，那是 Longhaul 自己的记录。`,
  },
  harms_system: {
    en: (command) => `It would wipe a disk or a home folder, or stop the computer (${command}).`,
    zh: (command) => `它会清空磁盘或主目录，或让电脑关机（${command}）。`,
  },
};

/** Why a call needs approval, for a card in the window or in Lark. */
export function reasonIn({ code, subject = "" }: Reason, language: Language): string {
  const sentence = SENTENCES[code][language];
  return typeof sentence === "string" ? sentence : sentence(subject);
}
