import { existsSync, realpathSync } from "node:fs";
import { basename, join } from "node:path";
import { CAPABILITIES, Failure, type ThreadDescriptor, t } from "../../../../protocol/index.ts";
import { sha256 } from "../../../../system/index.ts";
import { startOf } from "../../../context/clip.ts";
import { type Address, type Codex, connectCodex } from "./client.ts";
import type { Thread } from "./wire.ts";

const MOST_THREADS = 50;
const TITLE_CHARS = 80;

export type CodexRoute = { route: "live" | "queue"; address: Address };

/** `session` is the thread's id, and `workspace` the folder in which it must work. */
export type CodexThread = CodexRoute & { session: string; workspace: string };

export type Found = { thread: string; descriptor: ThreadDescriptor };

/** The threads that some Codex has open. Those that can be picked come first, and then the latest. */
export async function discover(address: Address, workspace: string, attached: string[]): Promise<Found[]> {
  const codex = await connectCodex(address);
  try {
    const threads = [...(await loadedThreads(codex)), ...(await privateThreads(codex))];
    return threads
      .filter(({ ephemeral, parentThreadId }) => !ephemeral && !parentThreadId)
      .map((thread) => ({ thread: thread.id, descriptor: describe(thread, workspace, attached) }))
      .sort(({ descriptor: a }, { descriptor: b }) => rank(a) - rank(b) || b.updated_at - a.updated_at)
      .slice(0, MOST_THREADS);
  } finally {
    codex.close();
  }
}

function rank({ obstacle }: ThreadDescriptor): number {
  return obstacle ? 1 : 0;
}

async function loadedThreads(codex: Codex): Promise<Thread[]> {
  const { data } = await codex.call("thread/loaded/list", {});
  // One may close between the two calls.
  const reads = await Promise.allSettled(data.map((threadId) => codex.call("thread/read", { threadId })));
  return reads.flatMap((read) => (read.status === "fulfilled" ? read.value.thread : []));
}

async function privateThreads(codex: Codex): Promise<Thread[]> {
  const { data } = await codex.call("thread/list", { limit: 100, sortKey: "updated_at", modelProviders: [] });
  return data.filter(({ id, status }) => status.type === "notLoaded" && hasOwner(codex, id));
}

/** A thread in another Codex process reads just like a closed one. Only its writer's lock file tells them apart. */
export function hasOwner({ home }: Codex, thread: string): boolean {
  return existsSync(join(home, "thread-writer-locks", `${thread}.lock`));
}

function describe(thread: Thread, workspace: string, attached: string[]): ThreadDescriptor {
  const route = thread.status.type === "notLoaded" ? "queue" : "live";
  return {
    ref: sha256(thread.id).slice(0, 12),
    route,
    title: startOf((thread.name ?? thread.preview).replace(/\s+/g, " "), TITLE_CHARS),
    folder: basename(thread.cwd),
    running: thread.status.type === "active",
    capabilities: CAPABILITIES[route],
    updated_at: thread.updatedAt * 1000,
    obstacle: obstacleOf(thread, workspace, attached),
  };
}

function obstacleOf(thread: Thread, workspace: string, attached: string[]): ThreadDescriptor["obstacle"] {
  if (attached.includes(thread.id)) return "attached";
  if (!worksIn(thread, workspace)) return "other_workspace";
  return thread.preview ? undefined : "no_turn";
}

function worksIn({ cwd }: Thread, workspace: string): boolean {
  return existsSync(cwd) && realpathSync.native(cwd) === realpathSync.native(workspace);
}

/** Its owner can move a thread to another folder at any time. */
export async function verifyWorkspace(codex: Codex, { session, workspace }: CodexThread): Promise<void> {
  const { thread } = await codex.call("thread/read", { threadId: session });
  if (!worksIn(thread, workspace)) throw new Failure("refused", t("attached.thread_moved"));
}
