import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Database, documentTable, openDatabase } from "../../system/index.ts";

// The home folder's one database: goals, the hosts that are attached to them, and connectors.

const GOALS = `
  ${documentTable("goals", ["id", "activation", "created_at"])}
  CREATE UNIQUE INDEX goal_key ON goals (id);

  ${documentTable("todos", ["goal", "id", "status", "waiting", "priority", "position", "due_at", "parent"])}
  CREATE UNIQUE INDEX todo_key ON todos (goal, id);
  CREATE INDEX todo_next ON todos (goal, status, waiting, priority, position);
  CREATE INDEX todo_due ON todos (goal, status, waiting, due_at) WHERE due_at IS NOT NULL;
  CREATE INDEX todo_steps ON todos (goal, parent, status) WHERE parent IS NOT NULL;

  ${documentTable("dependencies", ["goal", "needs", "todo"])}
  CREATE UNIQUE INDEX dependency_key ON dependencies (goal, needs, todo);

  ${documentTable("gates", ["id", "goal", "state", "todo", "kind", "call", "at"])}
  CREATE UNIQUE INDEX gate_key ON gates (id);
  CREATE INDEX gate_open ON gates (state, goal, todo);

  ${documentTable("guarded", ["goal", "kind", "path", "check"])}
  CREATE UNIQUE INDEX guarded_key ON guarded (goal, kind, "check", path);

  ${documentTable("attempts", ["key", "goal", "outcome"])}
  CREATE UNIQUE INDEX attempt_key ON attempts (key);
  CREATE UNIQUE INDEX one_open_attempt ON attempts (goal) WHERE outcome IS NULL;

  ${documentTable("evidence", ["goal", "id"])}
  CREATE UNIQUE INDEX evidence_key ON evidence (goal, id);

  ${documentTable("spends", ["goal", "key", "number", "at"])}
  CREATE UNIQUE INDEX one_slot_an_attempt ON spends (key);
  CREATE UNIQUE INDEX spend_order ON spends (goal, number);

  ${documentTable("materials", ["goal", "id", "app"])}
  CREATE UNIQUE INDEX material_key ON materials (goal, id);

  ${documentTable("receipts", ["id", "goal", "todo", "key", "status", "call", "target", "held"])}
  CREATE UNIQUE INDEX receipt_key ON receipts (id);
  CREATE INDEX receipt_attempt ON receipts (key);
  CREATE INDEX receipt_call ON receipts (goal, todo, call);
  CREATE INDEX receipt_target ON receipts (target) WHERE target IS NOT NULL;

  ${documentTable("watches", ["goal", "check"])}
  CREATE UNIQUE INDEX watch_key ON watches (goal, "check");`;

const ATTACHMENTS = `
  ${documentTable("attachments", ["id", "goal", "agent"])}
  CREATE UNIQUE INDEX attachment_key ON attachments (id);
  CREATE UNIQUE INDEX one_for_an_agent ON attachments (goal, agent);

  ${documentTable("entries", ["id", "attachment", "position"])}
  CREATE UNIQUE INDEX entry_key ON entries (id);`;

const EVENT_FIELDS = ["key", "connection", "goal", "status", "stage", "mode", "attention", "number", "created_at"];

const CONNECTORS = `
  ${documentTable("apps", ["id"])}
  CREATE UNIQUE INDEX app_key ON apps (id);

  ${documentTable("connections", ["id", "goal", "agent", "app"])}
  CREATE UNIQUE INDEX connection_key ON connections (id);

  ${documentTable("events", [...EVENT_FIELDS, "answers", "handed", "expires_at", "told", "begun_at"])}
  CREATE UNIQUE INDEX event_key ON events (key);
  CREATE INDEX event_order ON events (connection, status, created_at, number);
  CREATE INDEX event_class ON events (connection, status, mode, attention);
  CREATE INDEX event_due ON events (goal, status, mode);
  CREATE INDEX event_begun ON events (connection, begun_at);

  ${documentTable("seen", ["key"])}
  CREATE UNIQUE INDEX seen_key ON seen (key);

  ${documentTable("sent", ["id"])}
  CREATE UNIQUE INDEX sent_key ON sent (id);

  ${documentTable("cards", ["key", "connection", "message"])}
  CREATE UNIQUE INDEX card_key ON cards (key);`;

const LANES = `
  DROP INDEX one_open_attempt;
  CREATE UNIQUE INDEX one_attempt_a_todo ON attempts (goal, coalesce(doc ->> 'todo', '')) WHERE outcome IS NULL;

  ${documentTable("results", ["goal", "line", "version"])}
  CREATE UNIQUE INDEX result_key ON results (goal, line, version);`;

const MIGRATIONS = [GOALS + ATTACHMENTS + CONNECTORS, LANES];

/**
 * 0.1.0 kept each part in a file of its own. A part imports its file when it is first opened, so that a damaged file
 * holds up that part alone.
 */
const OLD_FILES = {
  goals: { version: 4 },
  attached: { version: 1 },
  connectors: { version: 2, upgrade: "UPDATE main.connections SET doc = json_insert(doc, '$.policy.daily_limit', 50)" },
};

export type Part = keyof typeof OLD_FILES;

export type HomeDatabase = Database & { importOld(part: Part): void };

export function hasOldFile(home: string, part: Part): boolean {
  return existsSync(join(home, `${part}.db`));
}

/** False until a goal is made or an app is added. */
export function hasDatabase(home: string): boolean {
  return (
    existsSync(join(home, "longhaul.db")) || (Object.keys(OLD_FILES) as Part[]).some((part) => hasOldFile(home, part))
  );
}

export async function openHomeDatabase(home: string): Promise<HomeDatabase> {
  const database = await openDatabase(join(home, "longhaul.db"), MIGRATIONS);
  return {
    ...database,
    importOld(part) {
      if (hasOldFile(home, part)) database.importFile(join(home, `${part}.db`), OLD_FILES[part]);
    },
  };
}
