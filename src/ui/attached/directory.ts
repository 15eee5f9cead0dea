import type { AttachmentView } from "../../protocol/index.ts";
import { getList, useList } from "../query/hooks.ts";

export function attachmentAt(session: string | null): AttachmentView | undefined {
  return getList("attach/list").find(({ id }) => id === session);
}

/** Undefined unless a host is attached to the session. */
export function useHost(session: string): AttachmentView | undefined {
  return useList("attach/list").find(({ id }) => id === session);
}

export function useAttachment(goal: string, agent: string): AttachmentView | undefined {
  return useList("attach/list").find((view) => view.goal === goal && view.agent === agent);
}

/** A host's conversation has no requests, checkpoints or forks here. That stays so after it is detached. */
export function useIsHosted(session: string): boolean {
  return useList("session/list", (all) => all.some(({ id, runtime }) => id === session && runtime === "attached"));
}
