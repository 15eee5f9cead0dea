import { spawn } from "node:child_process";
import { once } from "node:events";
import { factsOf } from "../../model/index.ts";
import { EFFORTS, Failure, MODES } from "../../protocol/index.ts";
import { findSessions, relocateSessions } from "../../session/index.ts";
import { environmentModel, loadConfig, type Scope } from "../../system/index.ts";
import { oneLine, styled } from "../terminal.ts";
import { colourDiff } from "../work/person.ts";
import type { Conversation } from "./conversation.ts";
import type { Menu, Option } from "./menu.ts";
import type { Screen } from "./screen.ts";

export type Chat = {
  scope: Scope;
  screen: Screen;
  conversation: Conversation;
  /** Undefined if the person leaves the menu. */
  ask<Value>(menu: Menu<Value>): Promise<Value | undefined>;
  /** Without an id, to a new session. */
  switchTo(id?: string): Promise<void>;
  quit(): void;
  leaving: AbortSignal;
};

type Command = { description: string; whenIdle?: true; run(chat: Chat, words: string): unknown };

const MODE_MEANINGS = {
  plan: "investigates and proposes, and changes nothing",
  ask: "asks before a turn's first change",
  auto: "asks only about what leaves the folder or cannot be undone",
};

export const KEYS = `Enter          send; while it works, steer it after the current step
Tab            while it works, queue the message for a turn of its own
Esc            stop the turn, or close a list
Ctrl+J         new line (also Shift+Enter, or \\ and then Enter)
Up             take back a waiting message, or go through earlier ones
Shift+Tab      next mode
Ctrl+O         show the latest folded call in full
Ctrl+C         clear the message, or stop; twice, or Ctrl+D, to leave
@              name a file. An image that you name or drop is attached`;

export const COMMANDS: Record<string, Command> = {
  model: { description: "choose this session's model", run: chooseModel },
  effort: { description: "choose how hard the model reasons", run: chooseEffort },
  mode: { description: "plan, ask or auto", run: chooseMode },
  diff: { description: "show what this session has changed", run: showDiff },
  undo: { description: "take back the latest turn that changed files", whenIdle: true, run: onSession("undo") },
  apply: { description: "merge a --lane session's work into the folder", whenIdle: true, run: onSession("apply") },
  discard: { description: "drop a --lane session's work", whenIdle: true, run: onSession("discard") },
  resume: { description: "go on with another session", whenIdle: true, run: resume },
  new: { description: "start a new session", whenIdle: true, run: (chat) => chat.switchTo() },
  continue: { description: "let the model go on after a stop or a pause", whenIdle: true, run: goOn },
  stop: { description: "end the turn, the subagents and the background commands", run: stopAll },
  goal: { description: "work unattended until a check passes", whenIdle: true, run: goal },
  help: { description: "list the keys and commands", run: help },
  quit: { description: "leave", run: (chat) => chat.quit() },
};

/** Other agents' names for the same things. */
const ALIASES: Record<string, string> = { exit: "quit", clear: "new" };

export function commandNamed(typed: string): Command | undefined {
  const name = typed.toLowerCase();
  const own = Object.hasOwn(ALIASES, name) ? (ALIASES[name] ?? "") : name;
  return Object.hasOwn(COMMANDS, own) ? COMMANDS[own] : undefined;
}

/** The option that `words` name, or else the one that the person picks. */
async function pick<Value extends string>(
  chat: Chat,
  words: string,
  title: string,
  options: Option<Value>[],
  current?: string,
): Promise<Value | undefined> {
  const selected = Math.max(
    0,
    options.findIndex(({ value }) => value === current),
  );
  if (!words) return chat.ask({ title, options, selected });
  const typed = words.toLowerCase();
  const named = options.find(({ value }) => value.toLowerCase() === typed);
  if (named) return named.value;
  const fitting = options.filter(({ label }) => label.toLowerCase().includes(typed));
  return chat.ask(
    fitting.length > 0
      ? { title, options: fitting }
      : { title: `None is called "${words}". ${title}`, options, selected },
  );
}

async function chooseModel(chat: Chat, words: string): Promise<void> {
  const { profiles } = await loadConfig(chat.scope.home);
  const models = Object.entries({ environment: environmentModel(), ...profiles });
  const options = models.flatMap(([name, each]) => (each ? [{ label: `${name} (${each.model})`, value: name }] : []));
  const { name } = chat.conversation.settings().model;
  const profile = await pick(chat, words, "Which model? To add one: longhaul model set", options, name);
  // One model's effort may mean nothing to another.
  if (profile && profile !== name) await chat.conversation.configure({ change: { profile, effort: null } });
}

async function chooseEffort(chat: Chat, words: string): Promise<void> {
  const { model } = chat.conversation.settings();
  const levels = ["default" as const, ...(factsOf(model).efforts ?? EFFORTS)];
  const options = levels.map((value) => ({ label: value, value }));
  const effort = await pick(chat, words, "How hard should it reason?", options, model.effort);
  if (effort) await chat.conversation.configure({ change: { effort: effort === "default" ? null : effort } });
}

async function chooseMode(chat: Chat, words: string): Promise<void> {
  const options = MODES.map((value) => ({ label: `${value}: ${MODE_MEANINGS[value]}`, value }));
  const mode = await pick(chat, words, "Which mode?", options, chat.conversation.mode());
  if (mode) await chat.conversation.configure({ mode });
}

async function resume(chat: Chat, words: string): Promise<void> {
  const { rowOf } = await import("../work/sessions.ts");
  await relocateSessions(chat.scope);
  const options = findSessions(chat.scope)
    .filter(({ meta }) => meta.title && meta.runtime !== "attached" && meta.id !== chat.conversation.meta().id)
    .map(({ meta }) => ({ label: rowOf(meta), value: meta.id }));
  if (options.length === 0) throw new Failure("not_found", "This folder has no other session.");
  const id = await pick(chat, words, "Go on with which session?", options);
  if (id) await chat.switchTo(id);
}

function startedId({ conversation }: Chat): string {
  const { id } = conversation.meta();
  if (!id) throw new Failure("not_found", "This session has done nothing yet. For an earlier one: /resume");
  return id;
}

function goOn(chat: Chat): Promise<void> {
  startedId(chat);
  return chat.conversation.send();
}

async function stopAll({ conversation, screen }: Chat): Promise<void> {
  const session = conversation.open();
  for (const { id } of session?.subagents() ?? []) session?.stopSubagent(id);
  await conversation.close();
  screen.say(styled("dim", "Nothing is running now."));
}

async function showDiff(chat: Chat): Promise<void> {
  const scope = { ...chat.scope, sessionId: startedId(chat) };
  const { diffOf, listChanges } = await import("../../workspace/index.ts");
  const { copyPatch } = await import("../../workspace/index.ts");
  const patches = [];
  if (chat.conversation.meta().lane) patches.push(colourDiff((await copyPatch(scope)).toString()));
  else {
    for (const { path, kind, change } of (await listChanges(scope)).total) {
      if (kind === "folder") continue;
      const { diff } = await diffOf(scope, { path }, chat.conversation.settings().config);
      patches.push(diff.diff ? colourDiff(diff.diff) : `${oneLine(path, 300)} (${change})`);
    }
  }
  chat.screen.print("", patches.join("\n\n") || "This session has no changes.");
}

function onSession(name: string): Command["run"] {
  return async (chat, words) => {
    const id = startedId(chat);
    // Only the session's one writer can reach its copy.
    if (chat.conversation.meta().lane) await chat.conversation.close();
    const args = words.match(/"[^"]*"|\S+/g)?.map((word) => word.replace(/^"(.*)"$/, "$1")) ?? [];
    await runCommand(chat, [name, "--session", id, ...args]);
  };
}

async function goal(chat: Chat, objective: string): Promise<void> {
  if (!objective) return runCommand(chat, ["goal", "list"]);
  const check = await chat.ask<string[]>({
    title: "Which command shows that the goal is met?",
    options: [{ label: "None yet", value: [] }],
    other: { hint: "or a command, such as npm test", value: (line) => [`--check=${line}`] },
  });
  if (check) await runCommand(chat, ["goal", "start", ...check, "--", objective]);
}

/** Runs one of Longhaul's own commands, which has the terminal and its Ctrl+C until it ends. */
function runCommand({ screen, scope, leaving }: Chat, args: string[]): Promise<void> {
  screen.print("");
  return screen.lend(async () => {
    const env = { ...process.env, LONGHAUL_HOME: scope.home };
    const child = spawn(process.execPath, [process.argv[1] ?? "", ...args], {
      cwd: scope.workspace,
      env,
      stdio: "inherit",
      signal: leaving,
    });
    await once(child, "close");
  });
}

function help({ screen }: Chat): void {
  const commands = Object.entries(COMMANDS).map(([name, { description }]) => `/${name.padEnd(14)}${description}`);
  screen.print("", KEYS, "", ...commands, `/${"SKILL".padEnd(14)}use a skill; type / to see them`);
}
