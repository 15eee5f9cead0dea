import { defineStrings } from "../i18n/language.ts";

export const text = defineStrings({
  dismiss: { en: "Dismiss", zh: "知道了" },
  reconnecting: {
    en: "Longhaul cannot be reached. Reconnecting… If it was restarted, open the new address that it printed, and copy over what you have not sent.",
    zh: "连不上 Longhaul，正在重新连接…如果它重启过，请打开它新给出的地址，并把还没发出的内容复制过去。",
  },
  notLoaded: {
    en: "This screen could not be loaded. Longhaul may have been stopped or upgraded. Open Longhaul again.",
    zh: "这个界面没能加载，Longhaul 可能已停止或已升级。请重新打开 Longhaul。",
  },
  resizePane: { en: "Width of the pane", zh: "侧栏宽度" },
  noSession: { en: "There are no sessions yet.", zh: "还没有会话。" },
});
