import { Failure, t } from "../../protocol/index.ts";
import type { Database, Table } from "../../system/index.ts";
import { type HomeDatabase, openHomeDatabase } from "./database.ts";
import type {
  Attempt,
  Dependency,
  Evidence,
  Gate,
  Goal,
  Guarded,
  Material,
  Receipt,
  Result,
  Spend,
  Todo,
  Watch,
} from "./records.ts";

export type Store = Pick<Database, "transaction" | "close"> & {
  /** Attachments and connectors keep their tables in it too. */
  database: HomeDatabase;
  goals: Table<Goal>;
  todos: Table<Todo>;
  dependencies: Table<Dependency>;
  gates: Table<Gate>;
  guarded: Table<Guarded>;
  watches: Table<Watch>;
  attempts: Table<Attempt>;
  results: Table<Result>;
  evidence: Table<Evidence>;
  spends: Table<Spend>;
  receipts: Table<Receipt>;
  materials: Table<Material>;
};

export async function openGoalStore(home: string): Promise<Store> {
  const database = await openHomeDatabase(home);
  const { table, transaction, close } = database;
  try {
    database.importOld("goals");
  } catch (error) {
    close();
    throw error;
  }
  return {
    database,
    transaction,
    close,
    goals: table("goals", "id"),
    todos: table("todos", "goal, id"),
    dependencies: table("dependencies", "goal, needs, todo"),
    gates: table("gates", "id"),
    guarded: table("guarded", 'goal, kind, "check", path'),
    watches: table("watches", 'goal, "check"'),
    attempts: table("attempts", "key"),
    results: table("results", "goal, line, version"),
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

export function openAttempts(store: Store, goal: string): Attempt[] {
  return store.attempts.all("goal = ? AND outcome IS NULL", goal);
}

export function attemptOf(store: Store, goal: string, agent: string): Attempt | undefined {
  return openAttempts(store, goal).find(({ turn }) => turn?.agent === agent);
}

export function isAttemptOpen(store: Store, key: string): boolean {
  return store.attempts.count("key = ? AND outcome IS NULL", key) > 0;
}

export function openGates(store: Store, goal: string): Gate[] {
  return store.gates.all("state = 'open' AND goal = ? ORDER BY at", goal);
}
