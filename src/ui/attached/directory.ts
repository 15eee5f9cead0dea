import type { AttachmentView } from "../../protocol/attached.ts";
import { api } from "../api.ts";
import { follow } from "../app/follow.ts";
import { attempt } from "../app/toasts.ts";
import { createStore, useStore } from "../store.ts";

export const attachments = createStore<AttachmentView[]>([]);

/** Needs and notifications name an attachment where they would name a session. */
export function attachmentAt(session: string | null): AttachmentView | undefined {
  return attachments.get().find(({ id }) => id === session);
}

export function useAttachment(goal: string, agent: string): AttachmentView | undefined {
  return useStore(attachments, (all) => all.find((view) => view.goal === goal && view.agent === agent));
}

async function load(): Promise<void> {
  await attempt(api["attach/list"]({}).then(attachments.set));
}

export function followAttachments(): Promise<void> {
  const without = (gone: string): AttachmentView[] => attachments.get().filter(({ id }) => id !== gone);
  return follow(load, (event) => {
    if (event.type === "attachment") attachments.set([...without(event.view.id), event.view]);
    if (event.type === "attachment_removed") attachments.set(without(event.attachment));
  });
}
