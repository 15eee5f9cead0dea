import { defineStrings } from "../i18n/language.ts";

export const text = defineStrings({
  prompt: { en: "Type a command or a session's title", zh: "输入命令或会话标题" },
  nothing: { en: "Nothing matches.", zh: "没有匹配项。" },
  send: { en: "Send, or steer a running turn", zh: "发送，或在运行中补充" },
  newLine: { en: "New line", zh: "换行" },
  queue: { en: "Queue for after this turn", zh: "排到这一轮之后" },
  files: { en: "Name a file", zh: "引用文件" },
  recall: { en: "Last message, in an empty box", zh: "输入框为空时调出上一条" },
  allow: { en: "Allow, with the card focused", zh: "焦点在确认卡上时允许" },
});
