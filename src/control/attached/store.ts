import type { AttachedMessage, CodexServer } from "../../protocol/attached.ts";
import type { Database, Table } from "../../system/database.ts";
import type { HomeDatabase } from "../goals/kernel/database.ts";

/** Codex's own socket, or a loopback port. */
export type Address = { socket: string } | CodexServer;

export type CodexRoute = { route: "live" | "queue"; address: Address };

/**
 * The agent's record holds `handle`, and front ends use `id` as they do a session's. `session` is the host's own id for
 * its conversation. `endpoint` is set when a worker binds.
 */
export type Attachment = {
  id: string;
  handle: string;
  goal: string;
  agent: string;
  workspace: string;
  host: string;
  session: string;
} & (CodexRoute | { route: "bridge"; endpoint?: string });

export type Entry = AttachedMessage & {
  attachment: string;
  /** Its place in the queue. */
  position: number;
  delivery: "steer" | "queue";
  /** When a queued one times out, or a running one is lost. */
  expires_at?: number;
  /** Names this handing over: a worker's claim, or the id that Codex echoes. */
  claim?: string;
  /** The Codex turn that took it. */
  turn?: string;
  completion?: string;
};

export type AttachedStore = Pick<Database, "transaction"> & {
  attachments: Table<Attachment>;
  entries: Table<Entry>;
};

export function openAttachedStore({ table, transaction, importOld }: HomeDatabase): AttachedStore {
  importOld("attached");
  return { transaction, attachments: table("attachments", "id"), entries: table("entries", "id") };
}
