import { editSnapshot, isUnsaved, type Lane } from "../workspace/index.ts";
import { agentOf } from "./bindings.ts";
import { changesSince, filesIn, listed } from "./changed.ts";
import { type Context, ownerOf } from "./context.ts";
import { carryOn, type Goals } from "./goals.ts";
import { noteChat } from "./kernel/chats.ts";
import { changeGoal, goalOf } from "./kernel/store.ts";
import { workOf } from "./kernel/work.ts";
import { openChatLane } from "./lanes/chat.ts";

// A chat with an agent is no attempt, but what it changes is the goal's work all the same.

/** Without a `lane` the chat works in the folder. `end` puts its changes on record. */
export type ChatWork = { lane?: Lane; end(): Promise<void> };

/** Undefined before the goal's work has begun and once it is delivered, when the folder is simply the person's. */
export async function beginChat(
  goals: Goals,
  id: string,
  agent: string,
  signal: AbortSignal,
): Promise<ChatWork | undefined> {
  const wasSupervised = goals.supervisor.supervises(id);
  const chat = (await openChatLane(goals, id, agent, signal)) ?? (await beginInPlace(goals, id, agent));
  if (!chat) return undefined;
  return {
    ...chat,
    async end() {
      await chat.end();
      // The goal may have finished meanwhile, and now has the change to check.
      if (wasSupervised) return carryOn(goals, id);
      goals.supervisor.wake(id);
      goals.announce(id);
    },
  };
}

async function beginInPlace(context: Context, id: string, agent: string): Promise<ChatWork | undefined> {
  const goal = goalOf(context.store, id);
  if (workOf(goal) || goal.finished || goal.used.attempts === 0) return undefined;
  changeGoal(context.store, id, (stored) => {
    agentOf(stored, agent).chat_began_at ??= Date.now();
  });
  return { end: () => endInPlace(context, id, agent) };
}

async function endInPlace(context: Context, id: string, agent: string): Promise<void> {
  const { store } = context;
  const { session = "", chat_began_at = 0 } =
    store.goals.first("id = ?", id)?.agents.find((one) => one.id === agent) ?? {};
  if (!chat_began_at) return;
  const changes = await changesSince(context, id, session, chat_began_at);
  const files = filesIn(changes);
  // Whatever differs from the folder as it was `left` is taken for the person's, and so would a weakened test be.
  const before = files.length > 0 ? goalOf(store, id).seen?.left : undefined;
  const edits = new Map(changes.filter(({ to, doubt }) => !doubt && !isUnsaved(to)).map(({ key, to }) => [key, to]));
  const left = before && (await editSnapshot(ownerOf(context, id), before, edits));
  store.transaction(() => {
    if (files.length > 0) noteChat(store, id, { agent, changed: listed(files) });
    changeGoal(store, id, (goal) => {
      agentOf(goal, agent).chat_began_at = undefined;
      if (left && goal.seen && goal.seen.left === before) goal.seen.left = left;
    });
  });
}

/** For when no chat runs. Notes the changes of those in place that a crash cut short. */
export async function recoverChatsInPlace(context: Context): Promise<void> {
  for (const { id, agents } of context.store.goals.all("true")) {
    // If the folder is away, the chat stays open, and the checks all run again for that.
    for (const agent of agents) if (agent.chat_began_at) await endInPlace(context, id, agent.id).catch(() => {});
  }
}
