import { reportOf } from "../../protocol/index.ts";
import { type Lane, lanePath, takeLane } from "../../workspace/index.ts";
import { agentOf } from "../bindings.ts";
import { filesBetween, listed } from "../changed.ts";
import { createChecker } from "../checks/checker.ts";
import { type Context, ownerOf } from "../context.ts";
import { noteChat } from "../kernel/chats.ts";
import type { Change, Todo, Work } from "../kernel/records.ts";
import { attemptOf, changeGoal, goalOf } from "../kernel/store.ts";
import { addTodos } from "../kernel/todos.ts";
import { isUndelivered, moveTip, workOf } from "../kernel/work.ts";
import { bringLane } from "./desk.ts";
import { mergeOntoTip } from "./merge.ts";

/** Where the person's chat with an agent works. `end` adds what it changed to the goal's work. */
type ChatLane = { lane: Lane; end(): Promise<void> };

/** Undefined if the goal's work is in the folder. It is not the attempts' lane, so neither waits for the other. */
export async function openChatLane(
  context: Context,
  id: string,
  agent: string,
  signal: AbortSignal,
): Promise<ChatLane | undefined> {
  const { store } = context;
  const goal = goalOf(store, id);
  if (!workOf(goal) || (goal.finished && !isUndelivered(goal))) return undefined;
  const lane = await takeChatLane(context, id, agent);
  const checker = createChecker(context, id, signal);
  try {
    const work = goalOf(store, id).work as Work;
    const view = attemptOf(store, id, agent)?.change ?? unfinishedOf(context, id, agent)?.unfinished ?? work.tip;
    await bringLane(lane, view, work, checker);
    changeGoal(store, id, (stored) => Object.assign(agentOf(stored, agent), { chat: view.snapshot }));
  } catch (error) {
    await lane.release().catch(() => {});
    throw error;
  } finally {
    await checker.close();
  }
  return {
    lane,
    end: () =>
      lane
        .capture()
        .then((left) => keep(context, id, agent, left))
        .finally(lane.release),
  };
}

/** Keeps the changes of chats that a crash cut short. */
export async function recoverChats(context: Context, id: string): Promise<void> {
  for (const agent of goalOf(context.store, id).agents.filter(({ chat }) => chat)) {
    const lane = await takeChatLane(context, id, agent.id).catch((error: unknown) => {
      if (reportOf(error).code !== "session_busy") throw error;
    });
    await lane?.release();
  }
}

/** The lane in which the agent last worked, for an attempt or a chat, if it is still on disk. */
export function agentLanePath(context: Context, id: string, agent: string): string | undefined {
  return lanePath(ownerOf(context, id), [agent, chatHolder(agent)]);
}

function chatHolder(agent: string): string {
  return `${agent}+chat`;
}

async function takeChatLane(context: Context, id: string, agent: string): Promise<Lane> {
  const lane = await takeLane(ownerOf(context, id), chatHolder(agent));
  await keep(context, id, agent, lane.left).catch(async (error: unknown) => {
    await lane.release().catch(() => {});
    throw error;
  });
  return lane;
}

function unfinishedOf({ store }: Context, id: string, agent: string): Todo | undefined {
  return store.todos.first("goal = ? AND doc ->> 'agent' = ? AND doc ->> 'unfinished' IS NOT NULL", id, agent);
}

/** The change joins the unfinished work that it was made on, or else the tip, where the last checks will cover it. */
async function keep(context: Context, id: string, agent: string, left: Lane["left"]): Promise<void> {
  const { store } = context;
  const forget = (): unknown =>
    changeGoal(store, id, (goal) => Object.assign(agentOf(goal, agent), { chat: undefined }));
  const base = agentOf(goalOf(store, id), agent).chat;
  if (!base) return;

  async function add(change: Change): Promise<void> {
    const work = workOf(goalOf(store, id));
    const { candidate } = work ? await mergeOntoTip(context, id, change, work.tip) : {};
    const span = { from: change.base, to: change.snapshot };
    const changed = listed(await filesBetween(context, id, span));
    store.transaction(() => {
      const todo = attemptOf(store, id, agent) ? undefined : unfinishedOf(context, id, agent);
      if (todo?.unfinished && todo.unfinished.snapshot === base) {
        store.todos.put({
          ...todo,
          unfinished: { ...todo.unfinished, snapshot: change.snapshot, commit: change.commit },
        });
      } else if (candidate) {
        moveTip(store, id, candidate);
      } else {
        const text = "Bring in the changes that you made in your chat with the user.";
        addTodos(store, id, [{ text, agent, unfinished: change }], Date.now());
      }
      noteChat(store, id, { agent, changed, span });
      forget();
    });
  }

  const tipCommit = goalOf(store, id).work?.tip.commit;
  if (left?.brought === base && (left.snapshot !== base || (left.commit && left.commit !== tipCommit))) {
    return context.neighbours.withTip(id, () => add({ base, snapshot: left.snapshot, commit: left.commit }));
  }
  forget();
}
