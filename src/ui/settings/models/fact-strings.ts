import type { Price } from "../../../protocol/index.ts";
import { formatCompact, formatCost, formatCount, formatDateTime, formatMoney } from "../../i18n/format.ts";
import { defineStrings } from "../../i18n/language.ts";

function tokens(window: number, output?: number): string {
  return `${formatCompact(window)} / ${output ? formatCompact(output) : "–"}`;
}

function rates({ input, output, currency, estimated }: Price): string {
  return `${formatCost({ amount: input, currency, estimated })} / ${formatMoney(output, currency)}`;
}

export const text = defineStrings({
  title: { en: (model: string) => `What ${model} can do`, zh: (model: string) => `${model} 的能力` },
  probe: { en: "Probe", zh: "探测" },
  probing: { en: "Asking the model…", zh: "正在询问模型…" },
  notProbed: {
    en: "Not probed yet. A probe is three tiny calls, which the service may bill.",
    zh: "尚未探测。探测会发出三次很小的请求，服务可能计费。",
  },
  takenAsVerified: { en: "Set by the environment, and taken as verified.", zh: "由环境变量指定，视为已验证。" },
  healthy: {
    en: (at: number, ms: number) => `Probed ${formatDateTime(at)}. It answered in ${formatCount(ms)} ms.`,
    zh: (at: number, ms: number) => `探测于 ${formatDateTime(at)}，用时 ${formatCount(ms)} 毫秒。`,
  },
  failed: {
    en: (at: number, why: string) => `Probed ${formatDateTime(at)}. ${why}`,
    zh: (at: number, why: string) => `探测于 ${formatDateTime(at)}。${why}`,
  },
  until: {
    en: (at: number) => ` The limit lifts ${formatDateTime(at)}.`,
    zh: (at: number) => `限制将于 ${formatDateTime(at)} 解除。`,
  },
  streaming: { en: "Streaming", zh: "流式输出" },
  tools: { en: "Tool calls", zh: "工具调用" },
  images: { en: "Image input", zh: "图片输入" },
  reasoning: { en: "Reasoning", zh: "思考模式" },
  usage: { en: "Reports usage", zh: "上报用量" },
  api: { en: "API", zh: "接口" },
  limits: { en: "Context / output", zh: "上下文 / 输出" },
  models: { en: "Models on this route", zh: "该路由的模型" },
  servedBy: { en: "Answers as", zh: "实际应答的模型" },
  yes: { en: "Yes", zh: "支持" },
  no: { en: "No", zh: "不支持" },
  unknown: { en: "Unknown", zh: "未知" },
  tokens: { en: tokens, zh: tokens },
  price: { en: "Million tokens in / out", zh: "每百万 token 输入 / 输出" },
  rates: { en: rates, zh: rates },
  catalogue: { en: "Catalogue of", zh: "模型目录日期" },
  offered: {
    en: (count: number, hasThis: boolean) => `${formatCount(count)}${hasThis ? "" : ", without this one"}`,
    zh: (count: number, hasThis: boolean) => `${formatCount(count)} 个${hasThis ? "" : "，不含此模型"}`,
  },
});
