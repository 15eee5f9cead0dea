import { formatCount } from "../i18n/format.ts";
import { defineStrings } from "../i18n/language.ts";

function list(separator: string, ...parts: (string | false)[]): string {
  return parts.filter(Boolean).join(separator);
}

export const states = defineStrings({
  listening: { en: "Listening", zh: "监听中" },
  connected: { en: "Catching up", zh: "补收中" },
  stale: { en: "Held up", zh: "受阻" },
  disconnected: { en: "Offline", zh: "已断开" },
});

export const text = defineStrings({
  lark: { en: "Lark", zh: "飞书" },
  connect: { en: "Connect to Lark", zh: "连接飞书" },
  fromLark: { en: "From Lark", zh: "来自飞书" },
  titleFor: { en: (agent: string) => `Lark for agent “${agent}”`, zh: (agent: string) => `智能体“${agent}”的飞书连接` },
  summary: {
    en: (state: string, pending: number, dead: number) =>
      list(
        ", ",
        `Lark: ${state}`,
        pending > 0 && `${formatCount(pending)} pending`,
        dead > 0 && `${formatCount(dead)} set aside`,
      ),
    zh: (state: string, pending: number, dead: number) =>
      list(
        "，",
        `飞书：${state}`,
        pending > 0 && `${formatCount(pending)} 条待处理`,
        dead > 0 && `${formatCount(dead)} 条已搁置`,
      ),
  },
  chatTerms: { en: "Lark chat: ", zh: "飞书聊天：" },
  commentTerms: { en: "Lark comments: ", zh: "飞书评论：" },
  fallback: { en: (what: string) => `If not, ${what.toLowerCase()}`, zh: (what: string) => `无法插话时${what}` },
  passedOver: {
    en: (count: number) => `${formatCount(count)} passed over`,
    zh: (count: number) => `${formatCount(count)} 条未听取`,
  },
  chat: { en: "Chat", zh: "聊天" },
  comments: { en: "Comments", zh: "文档评论" },
  documents: { en: "Documents", zh: "文档" },
  app: { en: "App", zh: "应用" },
  documentsLead: {
    en: "Every attempt at this goal is given these documents. An edit in Lark counts only once you accept it.",
    zh: "这个目标的每次尝试都会读到这些文档。在飞书里做的修改，要等你接受后才生效。",
  },
  accepted: { en: "Accepted documents", zh: "已接受的文档" },
  checkRevisions: { en: "Check for edits", zh: "检查更新" },
  addDocument: { en: "Add the document", zh: "添加文档" },
  documentLink: { en: "Link to the document", zh: "文档链接" },
  shareFirst: {
    en: "First add the app to the document, in its More menu.",
    zh: "请先在文档的“更多 > 添加文档应用”中添加这个应用。",
  },
  revision: {
    en: (revision: number, at: string) => `Revision ${revision} · checked ${at}`,
    zh: (revision: number, at: string) => `第 ${revision} 版 · 检查于 ${at}`,
  },
  current: { en: "Up to date", zh: "已是最新" },
  outdated: { en: "Edited since", zh: "已有新版本" },
  acceptLatest: { en: "Accept the latest", zh: "接受最新版本" },
  remove: { en: (name: string) => `Remove ${name}`, zh: (name: string) => `移除 ${name}` },
});
