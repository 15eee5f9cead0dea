import type { Doubt } from "../../protocol/index.ts";
import { editSnapshot, mergeSnapshots, readSnapshot, type SnapshotId } from "../../workspace/index.ts";
import { type Context, ownerOf } from "../context.ts";
import type { Span, Todo, Version } from "../kernel/records.ts";
import { goalOf, type Store } from "../kernel/store.ts";
import { nameOf } from "../kernel/todos.ts";
import type { Checker } from "./checker.ts";
import { testRulesOf } from "./rules.ts";
import { changesOf, withOtherTests } from "./tests.ts";
import { pathsToShow, trial } from "./weigh.ts";

// The goal's check speaks for a todo of the person's only if it needs that todo's work.

/** A todo, with the change that it has made and that has not landed yet. */
export type Borrower = { todo: Todo; landing?: Span };

/** For those of the todos that have no check, where the goal's has passed on `now`. */
export async function unneededTodos(
  context: Context,
  id: string,
  borrowers: Borrower[],
  now: Version,
  checker: Checker,
): Promise<Doubt[]> {
  const { store } = context;
  const [goal, owner] = [goalOf(store, id), ownerOf(context, id)];
  const line = goal.check;
  const isAlone = store.todos.count("goal = ? AND doc ->> 'parent' IS NULL", id) === 1;
  // A goal that 0.1.0 began has no snapshots, and ends on the terms that it was given.
  if (!line || isAlone || !(goal.work || goal.seen)) return [];
  const passes = (snapshot: SnapshotId): Promise<boolean | undefined> =>
    trial(goal, line, { snapshot, commit: now.commit }, checker);

  /**
   * Undefined where later work has changed the same lines, since to take both out would credit one todo with the other's.
   * If the two were written side by side and conflicted, the later one's own files are known.
   */
  async function takeOut(from: SnapshotId, { onto, snapshot }: Span, name: string): Promise<SnapshotId | undefined> {
    const merged = await mergeSnapshots(owner, { base: snapshot, ours: from, theirs: onto });
    const paths = merged.conflicts.map(({ path }) => path);
    if (paths.length === 0) return merged.snapshot;
    const rival = store.attempts
      .all("goal = ? AND outcome = 'conflict' ORDER BY rowid", id)
      .find(({ conflict }) => conflict?.todos.includes(name) && paths.every((path) => conflict.paths.includes(path)));
    if (!rival?.change) return undefined;
    return editSnapshot(
      owner,
      merged.snapshot,
      await readSnapshot(owner, rival.change.snapshot, (path) => paths.includes(path)),
    );
  }

  /** It made the check pass or brought a test that failed, or else the check fails once its code is taken out again. */
  async function isNeeded(name: string, spans: Span[]): Promise<boolean> {
    let without: SnapshotId | undefined = now.snapshot;
    for (const { onto, snapshot } of spans.filter((span) => span.onto !== span.snapshot).reverse()) {
      const changes = await changesOf(owner, testRulesOf(store, goal), onto, snapshot);
      const oldCode = await withOtherTests(owner, changes, "from");
      if (((await passes(snapshot)) || (await passes(onto))) && (await passes(oldCode)) === false) return true;
      without &&= await takeOut(without, { onto: oldCode, snapshot }, name);
    }
    return without !== undefined && without !== now.snapshot && (await passes(without)) === false;
  }

  const doubts: Doubt[] = [];
  for (const { todo, landing } of borrowers) {
    if (todo.check || todo.parent || todo.planned) continue;
    const family = withSteps(store, todo);
    const [name, spans] = [nameOf(todo), [...spansOf(store, id, family), ...(landing ? [landing] : [])]];
    if (!hasActed(store, id, family) && !(await isNeeded(name, spans)))
      doubts.push({ kind: "unchanged", line, todo: name, paths: await pathsToShow(owner, spans) });
  }
  return doubts;
}

/** A todo and its steps are proved together. */
function withSteps(store: Store, { goal, id }: Todo): string[] {
  return [id, ...store.todos.all("goal = ? AND parent = ?", goal, id).flatMap((step) => withSteps(store, step))];
}

const OF_TODOS = "goal = ? AND doc ->> 'todo' IN (SELECT value FROM json_each(?))";

function spansOf(store: Store, goal: string, todos: string[]): Span[] {
  const attempts = store.attempts.all(`${OF_TODOS} ORDER BY doc ->> 'evidence'`, goal, JSON.stringify(todos));
  return attempts.flatMap(({ landed, candidate, in_folder }) => (landed ? candidate : in_folder) ?? []);
}

/** What it did through a capability is in no file. */
function hasActed(store: Store, goal: string, todos: string[]): boolean {
  return store.receipts.count(`${OF_TODOS} AND status = 'committed'`, goal, JSON.stringify(todos)) > 0;
}
