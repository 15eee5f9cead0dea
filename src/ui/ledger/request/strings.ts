import { formatCount, plural } from "../../i18n/format.ts";
import { defineStrings } from "../../i18n/language.ts";

export const text = defineStrings({
  verified: { en: "The exact request to the model, byte for byte", zh: "这就是发给模型的请求，一字不差" },
  verifiedWhy: {
    en: "Rebuilt from the ledgers. It matches the hash recorded at the time.",
    zh: "由账本重建，与当时记下的哈希值一致。",
  },
  unverified: { en: "This request can no longer be proved", zh: "这次请求已无法核实" },
  unverifiedWhy: {
    en: "The hash does not match: a record was changed or damaged later. Below is what the ledgers say now.",
    zh: "哈希值对不上：有记录在事后被改动或损坏。下面是账本现在的内容。",
  },
  changes: { en: "What changed since the previous request", zh: "与上一次请求相比" },
  first: { en: "This is the first request, so all of it is new.", zh: "这是第一次请求，全部内容都是新的。" },
  repeated: { en: "Nothing. The same request was tried again.", zh: "没有变化，只是把同一个请求重试了一次。" },
  extended: {
    en: (added: number, kept: number) =>
      `${plural(added, "message")} added. The ${kept === 1 ? "one" : formatCount(kept)} before stayed the same.`,
    zh: (added: number, kept: number) => `新增 ${formatCount(added)} 条消息，之前的 ${formatCount(kept)} 条保持不变。`,
  },
  frameChanged: { en: "The change in model, instructions or tools", zh: "模型、系统提示或工具的改动" },
  altered: {
    en: (count: number) => `${plural(count, "message")} newly changed or inserted by a rule`,
    zh: (count: number) => `${formatCount(count)} 条消息这一次被规则改动或补入`,
  },
  dropped: {
    en: (count: number) => `${plural(count, "message")} no longer sent as before`,
    zh: (count: number) => `${formatCount(count)} 条消息不再按原样发送`,
  },
  omissions: { en: "What was left out or changed", zh: "省略或改动了什么" },
  nothingLeftOut: { en: "Nothing. Every message was sent as it was recorded.", zh: "没有。每条消息都按记录原样发出。" },
  nothingRecorded: { en: "The record names no rule.", zh: "记录里没有提到任何规则。" },
  stillOnDisk: {
    en: "Only this copy was changed, by fixed rules. The originals are still in the ledger.",
    zh: "只按固定规则改动了这份副本，原文仍在账本里。",
  },
  leftOut: { en: "Left out", zh: "已省略" },
  changed: { en: "Changed", zh: "已改动" },
  inserted: { en: "Inserted", zh: "补入" },
  whole: { en: "The whole request", zh: "完整的请求" },
  model: { en: "Model and options", zh: "模型与参数" },
  system: { en: "System prompt", zh: "系统提示" },
  tools: { en: "Tools", zh: "工具" },
  messages: { en: "Messages", zh: "消息" },
  body: { en: "The request body", zh: "请求正文" },
  record: { en: "Its record in context.jsonl", zh: "context.jsonl 中的记录" },
});

export const shares = defineStrings({
  frame: { en: "Prompt and tools", zh: "系统提示与工具" },
  altered: { en: "Changed", zh: "已改动" },
  earlier: { en: "As before", zh: "沿用" },
  fresh: { en: "New", zh: "新增" },
  unit: { en: "in characters", zh: "单位：字符" },
});

/** Why a request does not simply extend the one before it. */
export const causes = defineStrings({
  start: {
    en: (_budget: number) => "The previous request could not be rebuilt, so this one was put together afresh.",
    zh: (_budget: number) => "上一次请求无法重建，所以这一次重新组装。",
  },
  budget: {
    en: (budget: number) => `The history outgrew its budget of ${plural(budget, "character")}, so it was cut back.`,
    zh: (budget: number) => `历史超出了 ${formatCount(budget)} 字符的预算，所以做了一次裁剪。`,
  },
  images: {
    en: (_budget: number) => "The history held more images than services take in one request, so it was cut back.",
    zh: (_budget: number) => "历史里的图片超过了单次请求能带的数量，所以做了一次裁剪。",
  },
  overflow: {
    en: (budget: number) =>
      `The model found the last one too long, so it was cut to fit ${plural(budget, "character")}.`,
    zh: (budget: number) => `模型拒收了过长的上一次请求，所以按 ${formatCount(budget)} 字符的预算重新裁剪。`,
  },
  frame: {
    en: (_budget: number) =>
      "The model, its instructions or its tools changed, so the request was put together afresh.",
    zh: (_budget: number) => "模型、系统提示或工具变了，所以重新组装了请求。",
  },
  repair: {
    en: (_budget: number) => "The service refused the form of the last one, so it was mended and sent again.",
    zh: (_budget: number) => "服务不接受上一次请求的格式，所以修补后重发。",
  },
});

export const ruleNames = defineStrings({
  long_write: { en: "Long text in a tool call", zh: "工具调用里的长文本" },
  old_result: { en: "Older tool output", zh: "较早的工具输出" },
  superseded: { en: "Outdated text of a file", zh: "文件的过时内容" },
  cut_warning: { en: "Warning of a cut", zh: "裁剪预告" },
  reasoning_notes: { en: "Notes from reasoning", zh: "思考过程里的笔记" },
  large_result: { en: "Too large to fit", zh: "过大的内容" },
  old_steps: { en: "Older steps", zh: "较早的步骤" },
  old_turn: { en: "Your older messages", zh: "你较早的消息" },
  old_attachment: { en: "Older skills and images", zh: "较早的技能与图片" },
  old_reasoning: { en: "Earlier reasoning", zh: "较早的思考过程" },
  open_tasks: { en: "Open tasks", zh: "未完成的任务" },
  other_model: { en: "Not for this model", zh: "不适用于当前模型" },
  repair: { en: "Repair", zh: "修补" },
});

export const ruleReasons = defineStrings({
  long_write: {
    en: "Long text that the model wrote keeps only its start and end, unless it is the latest text of a file in use.",
    zh: "模型写出的长文本只保留开头和结尾，除非它是正在使用的文件的最新内容。",
  },
  old_result: {
    en: "The call stays, and its output becomes a note on how to get it back.",
    zh: "保留调用本身，输出换成一条如何取回原文的提示。",
  },
  superseded: {
    en: "A later call read or wrote the same text of the same file, so only the later one is sent.",
    zh: "后来的调用又读取或写入了同一文件的同一段内容，所以只发送较新的那份。",
  },
  cut_warning: {
    en: "The history is nearly full, so a line was added that asks the model to write down its findings.",
    zh: "历史快满了，所以补了一句话，请模型先记下已有的发现。",
  },
  reasoning_notes: {
    en: "This reasoning can no longer be sent as such. It may hold the model's only notes, so it goes as text.",
    zh: "这段思考过程已不能按原样发送；其中可能有模型仅有的笔记，所以改作正文发送。",
  },
  large_result: {
    en: "What the model had not yet read did not fit, so the middle of its longest text was taken out.",
    zh: "模型还没读到的内容放不下，所以去掉了其中最长文本的中间部分。",
  },
  old_steps: {
    en: "Finished work gives way to a short note, and the model can look it up again. Your answers, this turn's skills and the files used last stay.",
    zh: "已完成的工作换成一条简短说明，模型需要时可以再查。你的回答、本轮的技能和最近用到的文件会保留。",
  },
  old_turn: {
    en: "Your words go last: the longest are shortened first, and then the oldest are left out.",
    zh: "你的话最后才动：先缩短最长的，再省略最早的。",
  },
  old_attachment: {
    en: "A skill's text and your images serve the turn that they came with. Of the images from tools, the latest stay.",
    zh: "技能正文和你的图片只用于附带它们的那一轮；工具返回的图片只保留最近几张。",
  },
  old_reasoning: {
    en: "The service takes reasoning back only if all that came before it is unchanged, so it was left out.",
    zh: "只有之前的内容完全未变时，服务才接受回传的思考过程，所以没有发送。",
  },
  open_tasks: {
    en: "The list of unfinished tasks was added, so that the cut cannot lose it.",
    zh: "补入了未完成的任务清单，避免它在裁剪中丢失。",
  },
  other_model: {
    en: "Another model's reasoning, or an image that this one cannot take, was not passed on.",
    zh: "其他模型的思考过程，或当前模型不支持的图片，没有转发。",
  },
  repair: {
    en: "Something that the service insists on was missing, so a stand-in was put there.",
    zh: "缺少服务要求的内容，所以补了一个占位。",
  },
});
