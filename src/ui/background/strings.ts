import { formatCount, plural } from "../i18n/format.ts";
import { defineStrings } from "../i18n/language.ts";

export const text = defineStrings({
  background: { en: "In the background", zh: "后台" },
  running: {
    en: (count: number) => `${formatCount(count)} running in the background`,
    zh: (count: number) => `${formatCount(count)} 项在后台运行`,
  },
  stop: { en: "Stop", zh: "停止" },
  stopOne: { en: (command: string) => `Stop command: ${command}`, zh: (command: string) => `停止命令：${command}` },
  receipts: {
    en: (count: number) => `The model has not seen ${plural(count, "receipt")} yet`,
    zh: (count: number) => `有 ${formatCount(count)} 份回执还没交给模型`,
  },
  deliver: { en: "Hand over now", zh: "现在交给它" },
});
