import { formatCount, plural } from "../../i18n/format.ts";
import { defineStrings } from "../../i18n/language.ts";

export const text = defineStrings({
  requests: { en: "Requests over time", zh: "历次请求" },
  none: { en: "No request has been recorded yet.", zh: "还没有请求记录。" },
  request: {
    en: (number: number, total: number) => `Request ${formatCount(number)} of ${formatCount(total)}`,
    zh: (number: number, total: number) => `第 ${formatCount(number)} 次请求，共 ${formatCount(total)} 次`,
  },
  spent: { en: (cost: string) => `${cost} so far`, zh: (cost: string) => `累计 ${cost}` },
  wasCut: { en: "History was cut", zh: "历史被裁剪" },
  context: { en: "Context, in characters", zh: "上下文（字符）" },
  budget: { en: "Budget", zh: "预算" },
  cuts: { en: (count: number) => plural(count, "cut"), zh: (count: number) => `${formatCount(count)} 次裁剪` },
  cost: { en: "Cost so far", zh: "累计费用" },
  noPrice: {
    en: "The cost is not shown, because a model's price is not known.",
    zh: "有模型的价格未知，所以不显示费用。",
  },
  previousCut: { en: "Previous cut", zh: "上一次裁剪" },
  nextCut: { en: "Next cut", zh: "下一次裁剪" },
  howTo: {
    en: "Click a point to open its request, or move with the arrow keys and press Enter.",
    zh: "点击任意一点查看那次请求，也可以用方向键移动后按 Enter。",
  },
});
