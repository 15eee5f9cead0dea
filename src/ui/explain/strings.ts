import { formatCount } from "../i18n/format.ts";
import { defineStrings } from "../i18n/language.ts";

export const text = defineStrings({
  find: { en: "Find in the explanations", zh: "在解释中查找" },
  ledger: { en: "This pane's ledger", zh: "解释侧栏的账本" },
  close: { en: "Close the pane", zh: "关闭侧栏" },
  empty: {
    en: "Drag text here for a short explanation. It stays out of the conversation, and changes nothing.",
    zh: "把文字拖到这里，得到一段简短的解释。它不会进入主对话，也不会改动任何东西。",
  },
  question: { en: "Your question", zh: "你的问题" },
  askAnything: { en: "Ask a side question", zh: "顺便问个问题" },
  askAboutSelection: { en: "Ask about it, or just press Enter", zh: "针对它提问，或直接按 Enter" },
  removeSelection: { en: "Remove the selected text", zh: "移除选中的文字" },
  ask: { en: "Ask", zh: "提问" },
  stop: { en: "Stop explaining", zh: "停止解释" },
  running: { en: "Looking into it…", zh: "正在查看…" },
  stopped: { en: "Stopped before it answered.", zh: "回答之前已停止。" },
  sources: { en: "Sources", zh: "来源" },
  message: { en: (id: string) => `Message ${id}`, zh: (id: string) => `消息 ${id}` },
  request: { en: "Show the request behind this", zh: "查看背后的请求" },
  selectionTooLong: {
    en: (limit: number) => `Select at most ${formatCount(limit)} characters.`,
    zh: (limit: number) => `选中的文字最多 ${formatCount(limit)} 个字符。`,
  },
  questionTooLong: {
    en: (limit: number) => `A question can have at most ${formatCount(limit)} characters.`,
    zh: (limit: number) => `问题最多 ${formatCount(limit)} 个字符。`,
  },
});
