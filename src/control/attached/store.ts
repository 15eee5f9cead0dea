import { join } from "node:path";
import type { AttachedMessage, CodexServer } from "../../protocol/attached.ts";
import { type Database, openDatabase, type Table } from "../../system/database.ts";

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

export type AttachedStore = Pick<Database, "transaction" | "close"> & {
  attachments: Table<Attachment>;
  entries: Table<Entry>;
};

const MIGRATIONS = [
  `CREATE TABLE attachments (id AS (doc ->> 'id'), doc TEXT NOT NULL);
  CREATE UNIQUE INDEX attachment_key ON attachments (id);
  CREATE UNIQUE INDEX one_for_an_agent ON attachments (doc ->> 'goal', doc ->> 'agent');

  CREATE TABLE entries (
    id AS (doc ->> 'id') STORED, attachment AS (doc ->> 'attachment') STORED, "key" AS (doc ->> 'key') STORED,
    state AS (doc ->> 'state') STORED, position AS (doc ->> 'position') STORED, claim AS (doc ->> 'claim') STORED,
    doc TEXT NOT NULL
  );
  CREATE UNIQUE INDEX entry_key ON entries (id);
  CREATE UNIQUE INDEX sent_once ON entries (attachment, "key");
  CREATE INDEX entry_order ON entries (attachment, position);
  CREATE INDEX entry_state ON entries (attachment, state, position);
  CREATE INDEX entry_claim ON entries (attachment, claim);`,
];

export function attachedStorePath(home: string): string {
  return join(home, "attached.db");
}

export async function openAttachedStore(home: string): Promise<AttachedStore> {
  const { table, transaction, close } = await openDatabase(attachedStorePath(home), MIGRATIONS);
  return { transaction, close, attachments: table("attachments", "id"), entries: table("entries", "id") };
}
