import { defineStrings } from "../i18n/language.ts";

export const text = defineStrings({
  back: { en: "Back to the conversation", zh: "回到对话" },
  backToGoal: { en: "Back to the goal", zh: "回到目标" },
  demo: { en: "Scripted demo", zh: "脚本演示" },
  demoHint: {
    en: "The model's replies are a fixed script. The tools, approvals and ledgers are real.",
    zh: "模型的回复是预先写好的脚本。工具、确认和账本都是真实的。",
  },
  meter: { en: (used: string) => `Context and cost: ${used} used`, zh: (used: string) => `上下文与费用：已用 ${used}` },
  context: { en: "Context", zh: "上下文" },
  characters: {
    en: (used: string, budget: string) => `${used} of ${budget} characters of history`,
    zh: (used: string, budget: string) => `历史正文 ${used} / ${budget} 字符`,
  },
  input: { en: "Input tokens", zh: "输入 token" },
  cached: { en: "Cache hits", zh: "缓存命中" },
  output: { en: "Output tokens", zh: "输出 token" },
  cost: { en: "Cost", zh: "费用" },
  chart: { en: "Show over time", zh: "查看变化图表" },
  noPrice: { en: "Price unknown", zh: "价格未知" },
  listPrice: {
    en: "At the maker's list price. This service may ask another.",
    zh: "按模型厂商的标价估算，该服务的实际价格可能不同。",
  },
  estimated: { en: "Some figures are estimates: the service gave none.", zh: "部分数字是估算的：服务没有提供。" },
});
