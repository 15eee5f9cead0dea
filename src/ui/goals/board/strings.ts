import { formatCount, formatDateTime, plural } from "../../i18n/format.ts";
import { defineStrings } from "../../i18n/language.ts";

export const text = defineStrings({
  board: { en: "Board", zh: "看板" },
  needsYou: { en: "Needs you", zh: "等你处理" },
  working: { en: "Working", zh: "进行中" },
  queued: { en: "Queued", zh: "排队中" },
  verified: { en: "Verified", zh: "已验证" },
  add: { en: "Add a todo", zh: "添加待办" },
  edit: { en: (todo: string) => `Edit “${todo}”`, zh: (todo: string) => `编辑“${todo}”` },
  filter: { en: "Filter todos", zh: "筛选待办" },
  noneFound: { en: "No todo has those words.", zh: "没有匹配的待办。" },
  after: {
    en: (todo: string, others: number) => `After “${todo}”${others > 0 ? ` and ${plural(others, "other")}` : ""}`,
    zh: (todo: string, others: number) => `等待“${todo}”${others > 0 ? `及另外 ${formatCount(others)} 项` : ""}`,
  },
  failures: {
    en: (count: number) => plural(count, "failed attempt"),
    zh: (count: number) => `已失败 ${formatCount(count)} 次`,
  },
  monitor: {
    en: (minutes: number, end?: number) =>
      `Every ${plural(minutes, "minute")}${end ? ` until ${formatDateTime(end)}` : ""}`,
    zh: (minutes: number, end?: number) =>
      `每 ${formatCount(minutes)} 分钟一次${end ? `，直到 ${formatDateTime(end)}` : ""}`,
  },
  due: {
    en: (at: number) => `Next check ${formatDateTime(at)}`,
    zh: (at: number) => `下次检查：${formatDateTime(at)}`,
  },
  unchecked: { en: "No check, so you will review it", zh: "没有检查，将由你验收" },
  proposed: {
    en: "The agent proposes this check. It counts only if you accept it.",
    zh: "智能体建议使用这项检查，你接受后才生效。",
  },
  declineCheck: { en: "Decline the check", zh: "不用这项检查" },
  acceptCheck: { en: "Accept the check", zh: "接受这项检查" },
});
