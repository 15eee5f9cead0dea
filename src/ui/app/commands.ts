import { type RefObject, useEffect, useEffectEvent } from "react";
import { subscribe } from "../api.ts";
import { defineStrings } from "../i18n/language.ts";
import { pressed } from "../kit/keys.ts";

/**
 * The one table behind the keys, the palette, the keyboard map, tooltips and the native menus. Where commands share
 * their keys, the first that can run takes them.
 */
const COMMANDS = {
  new_session: { keys: "Mod+N", en: "New session", zh: "新建会话" },
  open_folder: { keys: "Mod+O", en: "Open a folder", zh: "打开文件夹" },
  next_session: { keys: "Ctrl+Tab", en: "Next session", zh: "下一个会话" },
  next_need: { keys: "Mod+J", en: "Next session that needs you", zh: "下一个等你处理的会话" },
  needs: { keys: "Mod+I", en: "Needs you", zh: "等你处理" },
  goals: { keys: "Mod+Shift+G", en: "Goals", zh: "目标" },
  new_goal: { keys: undefined, en: "New goal", zh: "新建目标" },
  search_sessions: { keys: "Mod+P", en: "Search sessions", zh: "搜索会话" },
  find: { keys: "Mod+F", en: "Find in this view", zh: "在当前视图中查找" },
  all_messages: { keys: "Escape", en: "Leave Questions only", zh: "退出“只看问题”" },
  stop: { keys: "Escape", en: "Stop", zh: "停止" },
  mode_plan: { keys: undefined, en: "Plan mode: read and propose", zh: "计划模式：只阅读并提出计划" },
  mode_ask: { keys: undefined, en: "Ask mode: ask before changes", zh: "询问模式：改动之前先问" },
  mode_auto: { keys: undefined, en: "Auto mode: ask only about what matters", zh: "自动模式：只问要紧的事" },
  accept_plan: { keys: "Mod+Shift+Enter", en: "Accept the plan and go on", zh: "接受计划并继续" },
  questions: { keys: "Mod+Shift+Y", en: "Questions only", zh: "只看问题" },
  changes: { keys: "Mod+Shift+D", en: "Changes", zh: "改动" },
  ledger: { keys: "Mod+Shift+L", en: "Ledger", zh: "账本" },
  files: { keys: "Mod+Shift+E", en: "Files", zh: "文件" },
  toggle_pane: { keys: "Mod+\\", en: "Explain pane", zh: "答案解释" },
  toggle_sidebar: { keys: "Mod+B", en: "Sidebar", zh: "侧边栏" },
  next_pane: { keys: "F6", en: "Next pane or waiting card", zh: "下一个区域或待处理的卡片" },
  export_session: { keys: undefined, en: "Export as Markdown", zh: "导出为 Markdown" },
  toggle_theme: { keys: undefined, en: "Switch between light and dark", zh: "切换浅色和深色" },
  toggle_language: { keys: undefined, en: "Switch to Chinese (中文)", zh: "切换到英文（English）" },
  settings: { keys: "Mod+,", en: "Settings", zh: "设置" },
  keys: { keys: "Mod+/", en: "Keyboard shortcuts", zh: "键盘快捷键" },
  palette: { keys: "Mod+K", en: "Command palette", zh: "命令面板" },
};

export type CommandName = keyof typeof COMMANDS;

export const COMMAND_NAMES = Object.keys(COMMANDS) as CommandName[];

const labels = defineStrings<Record<CommandName, { en: string; zh: string }>>(COMMANDS);

type Handler = { name: CommandName; run(): void; within?: RefObject<HTMLElement | null> };

const handlers = new Set<Handler>();

export function describeCommand(name: CommandName): { label: string; keys: string | undefined } {
  return { label: labels[name], keys: COMMANDS[name].keys };
}

/** Handles a command while mounted, if `run` is given. With `within`, only while the focus is inside, but ahead of others. */
export function useCommand(name: CommandName, run: (() => void) | undefined, within?: Handler["within"]): void {
  const runLatest = useEffectEvent(() => run?.());
  const offered = run !== undefined;
  useEffect(() => {
    if (!offered) return;
    const handler = { name, run: () => runLatest(), within };
    handlers.add(handler);
    return () => void handlers.delete(handler);
  }, [name, offered, within]);
}

function handlerOf(name: CommandName): Handler | undefined {
  const named = [...handlers].filter((handler) => handler.name === name);
  const focused = named.findLast(({ within }) => within?.current?.contains(document.activeElement));
  return focused ?? named.findLast(({ within }) => !within);
}

export function canRun(name: CommandName): boolean {
  return handlerOf(name) !== undefined;
}

export function runCommand(name: CommandName): void {
  handlerOf(name)?.run();
}

function onKeyDown(event: KeyboardEvent): void {
  // An open dialog or menu owns the keyboard: its Esc must not also stop the turn.
  const inLayer = event.target instanceof Element && event.target.closest("[role=dialog], [role=menu], [role=listbox]");
  if (event.defaultPrevented || event.repeat || inLayer) return;
  // In any field but the message box, Esc is about that field.
  const inField = event.target instanceof Element && event.target.matches("input, textarea:not(.composer *)");
  if (inField && pressed(event, "Escape")) return;
  const name = COMMAND_NAMES.find((each) => COMMANDS[each].keys && pressed(event, COMMANDS[each].keys) && canRun(each));
  if (!name) return;
  event.preventDefault();
  runCommand(name);
}

export function listenForCommands(): void {
  window.addEventListener("keydown", onKeyDown);
  subscribe((event) => event.type === "menu" && runCommand(event.command));
}
