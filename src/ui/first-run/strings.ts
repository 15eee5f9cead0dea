import { defineStrings } from "../i18n/language.ts";

export const text = defineStrings({
  title: { en: "Long tasks, in your own folder", zh: "长任务，跑在你自己的目录里" },
  promise: {
    en: "Longhaul works for as long as a task takes. You can stop it, undo it, and account for everything it did.",
    zh: "任务要多久，Longhaul 就做多久。随时能停，可以撤销，做过的每件事都能对上账。",
  },
  demo: { en: "Try the demo", zh: "试试演示" },
  demoWhy: {
    en: "Scripted: no real model, and no key needed. The tools, approvals and ledgers are real, in a scratch folder.",
    zh: "按脚本演示：没有真实的模型，也不需要密钥。工具、确认和账本都是真的，在临时文件夹里运行。",
  },
  folder: { en: "Choose a folder", zh: "选择文件夹" },
  folderWhy: {
    en: "Longhaul works on the files in it. What it reads is sent to the model you choose.",
    zh: "Longhaul 处理其中的文件。它读到的内容会发给你选择的模型。",
  },
  pickFolder: { en: "Browse…", zh: "浏览…" },
  model: { en: "Choose a model", zh: "选择模型" },
  task: { en: "Give it a task", zh: "交代任务" },
  example: {
    en: "Read this project and write an overview for a newcomer.",
    zh: "读一遍这个项目，给新人写一份概览。",
  },
  asksFirst: { en: "It asks before it changes anything.", zh: "改动任何东西之前，它都会先问你。" },
  start: { en: "Start", zh: "开始" },
  later: { en: "Later", zh: "稍后再说" },
  done: { en: "Done", zh: "已完成" },
  change: { en: "Change", zh: "更改" },
});
