import { formatCount, plural } from "../i18n/format.ts";
import { defineStrings } from "../i18n/language.ts";

export const text = defineStrings({
  background: { en: "In the background", zh: "后台" },
  running: {
    en: (count: number) => `${formatCount(count)} running in the background`,
    zh: (count: number) => `${formatCount(count)} 项在后台运行`,
  },
  exited: {
    en: (code: number) => (code === 0 ? "Finished" : `Exit ${code}`),
    zh: (code: number) => (code === 0 ? "已完成" : `退出码 ${code}`),
  },
  ended: { en: "Ended", zh: "已结束" },
  stopped: { en: "Stopped", zh: "已停止" },
  unknown: { en: "No longer running", zh: "已不再运行" },
  output: { en: "Output", zh: "输出" },
  noOutput: { en: "It has printed nothing.", zh: "没有任何输出。" },
  notKept: { en: "Its later output was not kept.", zh: "之后的输出没有保留。" },
  stop: { en: "Stop", zh: "停止" },
  stopOne: { en: (command: string) => `Stop command: ${command}`, zh: (command: string) => `停止命令：${command}` },
  receipts: {
    en: (count: number) => `The model has not seen ${plural(count, "receipt")} yet`,
    zh: (count: number) => `有 ${formatCount(count)} 份回执还没交给模型`,
  },
  deliver: { en: "Hand over now", zh: "现在交给它" },
});
