import { defineStrings } from "../i18n/language.ts";

export const text = defineStrings({
  message: { en: "Message", zh: "消息" },
  first: {
    en: "Describe a task. Type @ for a file, / for a skill.",
    zh: "描述一个任务，输入 @ 引用文件，输入 / 使用技能。",
  },
  next: { en: "Ask for more. Type @ to name a file.", zh: "接着说，输入 @ 可以引用文件。" },
  steerHint: { en: "Add a correction while it works", zh: "它工作时，你也可以随时补充" },
  send: { en: "Send", zh: "发送" },
  steer: { en: "Send after the current step", zh: "当前这一步结束后送达" },
  queue: { en: "Queue", zh: "排队" },
  queueHint: { en: "Send after this turn", zh: "这一轮结束后再发送" },
  mention: { en: "Name a file", zh: "引用文件" },
  files: { en: "Files", zh: "文件" },
  chooseModel: { en: "Choose a model", zh: "选择模型" },
  scripted: { en: "Scripted model", zh: "脚本模型" },
  queued: { en: "Queued messages", zh: "排队中的消息" },
  afterStep: { en: "After this step", zh: "这一步之后" },
  afterTurn: { en: "After this turn", zh: "这一轮之后" },
  held: { en: "Not sent yet", zh: "尚未发送" },
  offline: { en: "Sent once reconnected", zh: "重新连接后发送" },
  sendNow: { en: "Send now", zh: "现在发送" },
  takeBack: { en: "Take back", zh: "撤回" },
});
