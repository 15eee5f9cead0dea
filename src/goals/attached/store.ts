import type { HostStatus, Input } from "../../protocol/index.ts";
import type { CodexRoute, Session } from "../../session/index.ts";
import { readLedger } from "../../session/index.ts";
import type { Table } from "../../system/index.ts";
import { wholeRecords } from "../../system/index.ts";
import type { HomeDatabase } from "../kernel/database.ts";

/**
 * Binds an agent to a host. `handle` is the name of the agent's session in Longhaul, and `session` is the host's own id
 * for the conversation. `endpoint` is set when a worker binds.
 */
export type Attachment = { id: string; handle: string; goal: string; agent: string; host: string; session: string } & (
  | CodexRoute
  | { route: "bridge"; endpoint?: string }
);

/** A message as 0.1.0 kept it. It is here only until its session is first opened. */
type OldMessage = Pick<Input, "text" | "origin" | "delivery"> &
  HostStatus & { id: string; key: string; attachment: string; position: number };

export type AttachedStore = { attachments: Table<Attachment>; oldMessages: Table<OldMessage> };

export function openAttachedStore({ table, importOld }: HomeDatabase): AttachedStore {
  importOld("attached");
  return { attachments: table("attachments", "id"), oldMessages: table("entries", "id") };
}

/** Moves them into the session's inbox. Their keys tell which are there already, if a kill cut this short before. */
export function moveOldMessages({ oldMessages }: AttachedStore, { id }: Attachment, session: Session): void {
  const old = oldMessages.all("attachment = ? ORDER BY position", id);
  if (old.length === 0) return;
  const moved = new Map<string | undefined, string>();
  for (const record of wholeRecords(readLedger(session.folder, "inbox"))) {
    if (record.op === "enqueue") moved.set(record.key, record.id);
  }
  for (const { id: former_id, key, origin, text, attachment, position, ...status } of old) {
    const input = moved.get(key) ?? session.send(text, { key, origin, delivery: status.delivery }).id;
    session.ledgers.inbox.setStatus(input, { ...status, former_id });
  }
  oldMessages.remove("attachment = ?", id);
}
