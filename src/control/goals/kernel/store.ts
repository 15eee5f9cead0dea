import { join } from "node:path";
import { Failure } from "../../../protocol/failure.ts";
import { t } from "../../../protocol/text.ts";
import { type Database, documentTable, openDatabase, type Table } from "../../../system/database.ts";
import type {
  Attempt,
  Dependency,
  Evidence,
  Gate,
  Goal,
  Guarded,
  Material,
  Receipt,
  Spend,
  Todo,
  Watch,
} from "./records.ts";

export type Store = Pick<Database, "transaction" | "close"> & {
  goals: Table<Goal>;
  todos: Table<Todo>;
  dependencies: Table<Dependency>;
  gates: Table<Gate>;
  guarded: Table<Guarded>;
  watches: Table<Watch>;
  attempts: Table<Attempt>;
  evidence: Table<Evidence>;
  spends: Table<Spend>;
  receipts: Table<Receipt>;
  materials: Table<Material>;
};

const MIGRATIONS = [
  `${documentTable("goals", ["id", "activation", "created_at"])}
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
  CREATE UNIQUE INDEX spend_order ON spends (goal, number);`,
  `${documentTable("materials", ["goal", "id", "app"])}
  CREATE UNIQUE INDEX material_key ON materials (goal, id);`,

  `${documentTable("receipts", ["id", "goal", "todo", "key", "status", "call", "target", "held"])}
  CREATE UNIQUE INDEX receipt_key ON receipts (id);
  CREATE INDEX receipt_attempt ON receipts (key);
  CREATE INDEX receipt_call ON receipts (goal, todo, call);
  CREATE INDEX receipt_target ON receipts (target) WHERE target IS NOT NULL;`,

  `${documentTable("watches", ["goal", "check"])}
  CREATE UNIQUE INDEX watch_key ON watches (goal, "check");`,
];

export function storePath(home: string): string {
  return join(home, "goals.db");
}

export async function openGoalStore(home: string): Promise<Store> {
  const { table, transaction, close } = await openDatabase(storePath(home), MIGRATIONS);
  return {
    transaction,
    close,
    goals: table("goals", "id"),
    todos: table("todos", "goal, id"),
    dependencies: table("dependencies", "goal, needs, todo"),
    gates: table("gates", "id"),
    guarded: table("guarded", 'goal, kind, "check", path'),
    watches: table("watches", 'goal, "check"'),
    attempts: table("attempts", "key"),
    evidence: table("evidence", "goal, id"),
    spends: table("spends", "key"),
    receipts: table("receipts", "id"),
    materials: table("materials", "goal, id"),
  };
}

export function goalOf(store: Store, id: string): Goal {
  const goal = store.goals.first("id = ?", id);
  if (!goal) throw new Failure("not_found", t("goal.not_found", { id }));
  return goal;
}

/** Always starts from what is stored, so that no change is lost to an older copy. */
export function changeGoal(store: Store, id: string, change: (goal: Goal) => void): Goal {
  return store.transaction(() => {
    const goal = goalOf(store, id);
    change(goal);
    store.goals.put(goal);
    return goal;
  });
}

export function todoOf(store: Store, goal: string, id: string): Todo {
  const todo = store.todos.first("goal = ? AND id = ?", goal, id);
  if (!todo) throw new Failure("not_found", t("goal.no_todo", { id }));
  return todo;
}

export function openAttempt(store: Store, goal: string): Attempt | undefined {
  return store.attempts.first("goal = ? AND outcome IS NULL", goal);
}

export function openGates(store: Store, goal: string): Gate[] {
  return store.gates.all("state = 'open' AND goal = ? ORDER BY at", goal);
}
