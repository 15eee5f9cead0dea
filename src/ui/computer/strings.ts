import { MAX_RETRIES } from "../../protocol/index.ts";
import { defineStrings } from "../i18n/language.ts";

export const text = defineStrings({
  name: { en: "Computer use", zh: "电脑操作" },
  about: {
    en: "Lets a goal prepare a draft in one window of another application. It cannot press Submit, or any other button.",
    zh: "让目标在其他应用的某个窗口里准备草稿。它按不了“提交”，也按不了任何其他按钮。",
  },
  revoking: {
    en: "On macOS, also turn off the program that starts Longhaul in System Settings › Privacy & Security › Accessibility. Windows and Linux have no such permission.",
    zh: "在 macOS 上，请再到“系统设置 › 隐私与安全性 › 辅助功能”中关闭启动 Longhaul 的程序。Windows 和 Linux 没有这项权限。",
  },
  allowTitle: { en: "Let this goal draft in a window", zh: "允许这个目标在窗口中起草" },
  allow: { en: "Agree and allow", zh: "同意并允许" },
  window: { en: "Window", zh: "窗口" },
  choose: { en: "Choose a window", zh: "选择一个窗口" },
  noWindows: { en: "No window can be seen. Open the form first.", zh: "看不到任何窗口。请先打开要填写的表单。" },
  objective: { en: "Objective", zh: "目标" },
  may: { en: "May", zh: "可以" },
  mayWhat: {
    en: "Read that window, and set its text fields and check boxes. If it saves or sends as they change, it will do so",
    zh: "读取该窗口，填写其中的文本框和复选框。若该应用在内容改变时就保存或发送，它仍会照做",
  },
  never: { en: "Never", zh: "绝不" },
  neverWhat: {
    en: "Presses a button, reads or fills a password, or takes a screenshot",
    zh: "按下按钮、读取或填写密码、截取屏幕",
  },
  stops: { en: "Stops", zh: "停止条件" },
  stopsWhen: {
    en: (actions: number, minutes: number) =>
      `Before submitting, for your review; or after ${actions} actions, ${minutes} minutes or ${MAX_RETRIES} refusals in a row`,
    zh: (actions: number, minutes: number) =>
      `停在提交之前，等你验收；或达到 ${actions} 次操作、${minutes} 分钟、连续 ${MAX_RETRIES} 次被拒`,
  },
  sends: { en: "Its text goes to", zh: "窗口文字发往" },
  toModel: {
    en: (model: string, host: string) => `${model} at ${host}`,
    zh: (model: string, host: string) => `${host} 上的 ${model}`,
  },
  toHost: {
    en: (runtime: string) => `The attached ${runtime}, and whichever model it uses`,
    zh: (runtime: string) => `已挂接的 ${runtime} 及其所用的模型`,
  },
  readiness: { en: "Now", zh: "当前状态" },
  blindToLock: {
    en: "This desktop does not say when it is locked, so locking it will not stop the agent.",
    zh: "这个桌面环境不报告锁屏状态，因此锁屏不会让智能体停下。",
  },
  drafting: {
    en: (application: string) => `Drafting in ${application}`,
    zh: (application: string) => `正在 ${application} 中起草`,
  },
  progress: {
    en: (actions: number, limit: number) => `${actions} of ${limit} actions`,
    zh: (actions: number, limit: number) => `已操作 ${actions} 次，上限 ${limit} 次`,
  },
  takeOver: { en: "Take over", zh: "接管" },
  stop: { en: "Stop", zh: "停止" },
});

export const readiness = defineStrings({
  ready: { en: "Ready", zh: "就绪" },
  no_window: { en: "That window is no longer open", zh: "该窗口已关闭" },
  ambiguous: { en: "Several windows have that title: close all but one", zh: "有多个同名窗口，请只保留一个" },
  locked: { en: "The screen is locked", zh: "屏幕已锁定" },
});

export const stopReasons = defineStrings({
  completed: { en: "Ended", zh: "已结束" },
  stopped_at_gate: { en: "Stopped before submitting", zh: "已停在提交之前" },
  blocked_by_unknown_modal: { en: "Stopped by a dialog", zh: "因对话框而停止" },
  failed: { en: "Not finished", zh: "未完成" },
});

/** What a gate says of the draft that it is about. */
export const pauses = defineStrings({
  ready: {
    en: "The draft is in its window, and no button was pressed. Look it over and submit it yourself.",
    zh: "草稿已在窗口中，没有按下任何按钮。请检查后自行提交。",
  },
  taken_over: { en: "You took over the window.", zh: "你已接管窗口。" },
  locked: { en: "The screen was locked.", zh: "屏幕被锁定了。" },
  dialog: {
    en: "The application is showing a dialog, which the agent may not answer. Deal with it yourself first.",
    zh: "应用弹出了对话框，智能体无权回应。请先自行处理。",
  },
  busy: {
    en: "Another agent is using that window, or has a draft waiting in it.",
    zh: "另一个智能体正在使用该窗口，或有草稿在其中等待验收。",
  },
  actions: { en: "It reached its limit of actions.", zh: "操作次数已达上限。" },
  minutes: { en: "It reached its limit of time.", zh: "用时已达上限。" },
  retries: { en: "The window refused the agent several times in a row.", zh: "智能体的操作连续多次被拒绝。" },
  disconnected: { en: "The connection to the desktop was lost.", zh: "与桌面的连接已断开。" },
  closed: { en: "The window was closed, or its application ended.", zh: "窗口已被关闭，或其应用已退出。" },
  elsewhere: { en: "The window now shows another page or document.", zh: "窗口现在显示的是另一个页面或文档。" },
  lost: {
    en: "At the end the window no longer showed what the agent had put there.",
    zh: "结束时，窗口中已不是智能体填入的内容。",
  },
});
