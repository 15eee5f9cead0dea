import type { SessionEvent } from "../../protocol/index.ts";
import { blockersOf, isOpen, type Task } from "../../protocol/index.ts";
import { openLedger, readLedger } from "../ledger/ledger.ts";
import { editTasks, MAIN, type TaskEdit } from "./edit.ts";

/** A session's checklist. An edit is checked and written in one synchronous step, so a claim is atomic. */
export type TaskList = {
  all(): Task[];
  /** Gives the id of the record, if anything changed. */
  edit(edit: TaskEdit, editor: string): string | undefined;
  /** Frees what a subagent still held when it ended. */
  release(owner: string): void;
  close(): void;
};

type State = { tasks: Map<number, Task>; nextId: number };

export function readTasks(folder: string): Task[] {
  return visible(readState(folder));
}

export function openTasks(folder: string, emit: (event: SessionEvent) => void): TaskList {
  const state = readState(folder);
  const ledger = openLedger(folder, "tasks");

  function edit(change: TaskEdit, editor: string): string | undefined {
    const tasks = editTasks([...state.tasks.values()], state.nextId, change, editor);
    if (tasks.length === 0) return undefined;
    const { id } = ledger.append({ tasks });
    ledger.sync();
    advance(state, tasks);
    emit({ type: "tasks", tasks: visible(state) });
    return id;
  }

  return {
    all: () => visible(state),
    edit,
    release(owner) {
      const held = visible(state).filter((task) => task.owner === owner);
      edit({ update: held.map(({ id }) => ({ id, status: "pending" })) }, owner);
    },
    close: ledger.close,
  };
}

/** For the model: the open tasks in full, and the finished ones by number. */
export function describeTasks(tasks: readonly Task[]): string {
  const lines = tasks.filter(isOpen).map((task) => `${task.id}. [${describeState(task, tasks)}] ${task.text}`);
  const done = tasks.filter((task) => task.status === "done").map(({ id }) => id);
  return [
    ...(lines.length > 0 ? lines : ["No open tasks."]),
    ...(done.length > 0 ? [`Done: ${done.join(", ")}`] : []),
  ].join("\n");
}

function describeState(task: Task, tasks: readonly Task[]): string {
  if (task.owner) return task.owner === MAIN ? "in progress" : `in progress, ${task.owner}`;
  const blockers = blockersOf(task, tasks);
  return blockers.length > 0 ? `blocked by ${blockers.join(", ")}` : "pending";
}

/** The open tasks, as a message that stays when the context is cut. */
export function pinnedTasks(tasks: readonly Task[]): string | undefined {
  return tasks.some(isOpen) ? `[Longhaul] Your task list at this point:\n${describeTasks(tasks)}` : undefined;
}

function readState(folder: string): State {
  const state: State = { tasks: new Map(), nextId: 1 };
  for (const line of readLedger(folder, "tasks")) if (line.state === "whole") advance(state, line.record.tasks);
  return state;
}

function advance(state: State, changed: readonly Task[]): void {
  for (const task of changed) {
    state.tasks.set(task.id, task);
    state.nextId = Math.max(state.nextId, task.id + 1);
  }
}

function visible({ tasks }: State): Task[] {
  return [...tasks.values()].filter((task) => task.status !== "deleted");
}
