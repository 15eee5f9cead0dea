import { formatCount, plural } from "../i18n/format.ts";
import { defineStrings } from "../i18n/language.ts";

export const text = defineStrings({
  explore: { en: "Explorer", zh: "探索子代理" },
  worker: { en: "Worker", zh: "执行子代理" },
  roundsLeft: {
    en: (count: number) => `${plural(count, "round")} left`,
    zh: (count: number) => `还剩 ${formatCount(count)} 轮`,
  },
  fileOf: {
    en: (path: string, chars: number) => `${path} (${plural(chars, "character")})`,
    zh: (path: string, chars: number) => `${path}（${formatCount(chars)} 字符）`,
  },
  suspended: { en: "Suspended", zh: "已挂起" },
  completed: { en: "Finished", zh: "已完成" },
  stopped: { en: "Stopped", zh: "已停止" },
  out_of_rounds: { en: "Out of rounds", zh: "轮数用尽" },
  failed: { en: "Failed", zh: "失败" },
  deferred: { en: "In the background", zh: "后台" },
  stop: { en: "Stop", zh: "停止" },
  stopOne: { en: (task: string) => `Stop subagent: ${task}`, zh: (task: string) => `停止子代理：${task}` },
  task: { en: "Task", zh: "任务" },
  writesUnder: { en: "Writes under", zh: "写入范围" },
  ledger: { en: "Its ledger", zh: "它的账本" },
  requests: { en: "Its requests", zh: "它的请求" },
  receipt: { en: "Receipt from a subagent", zh: "子代理的回执" },
  notInstruction: {
    en: "A report to the model, not an instruction from you.",
    zh: "这是给模型的完成回执，不是你的新指令。",
  },
  dispatch: { en: "Send off a worker?", zh: "派出一个执行子代理？" },
  workerTerms: {
    en: (rounds: number) =>
      `It will not ask again. It can write nowhere else, runs no commands, and has ${rounds} rounds of calls.`,
    zh: (rounds: number) => `它之后不再询问；不能写到别处，不能运行命令，最多调用 ${rounds} 轮工具。`,
  },
});
