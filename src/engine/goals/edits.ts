import {
  addTodos,
  askToCatchUp,
  cancelLastGates,
  changeGoal,
  declineCheck,
  editTodo,
  fixChecks,
  goalOf,
  removeTodo,
  type Store,
  setActivation,
  setGoalCheck,
  setLimits,
  setObjective,
  todoOf,
} from "../../goals/index.ts";
import { Failure, t } from "../../protocol/index.ts";
import type { Handlers } from "../handlers.ts";
import { changing } from "./changing.ts";
import type { GoalService } from "./service.ts";

export function editHandlers(parts: {
  goals: GoalService;
}): Handlers<"todo/" | "goal/budget" | "goal/set_objective" | "goal/set_check" | "goal/set_tests"> {
  /** One transaction, which also fixes what a new check runs. */
  function edit<Result>(
    goal: string,
    check: string | null | undefined,
    change: (store: Store) => Result,
  ): Promise<Result> {
    return changing(parts, goal, async ({ store, supervisor }) => {
      const record = await fixChecks(goalOf(store, goal), [check]);
      return store.transaction(() => {
        record(store, goal);
        // What a new check runs may have been written since the work began.
        if (check) askToCatchUp(store, goal, "inputs");
        cancelLastGates(store, goal);
        const wasFinished = goalOf(store, goal).finished;
        const result = change(store);
        // It waits to be started again, also after the next launch.
        if (wasFinished && !goalOf(store, goal).finished && !supervisor.supervises(goal))
          setActivation(store, goal, "new");
        return result;
      });
    });
  }

  return {
    "goal/budget": ({ goal, ...limits }) =>
      changing(parts, goal, ({ store }) => store.transaction(() => setLimits(store, goal, limits))),
    "goal/set_objective": ({ goal, objective }) =>
      changing(parts, goal, ({ store }) => store.transaction(() => setObjective(store, goal, objective))),
    "goal/set_check": ({ goal, check, check_minutes }) =>
      edit(goal, check, (store) => {
        if (check !== undefined) setGoalCheck(store, goal, check ?? undefined);
        if (check_minutes) changeGoal(store, goal, (stored) => Object.assign(stored, { check_minutes }));
      }),
    "goal/set_tests": ({ goal, tests }) =>
      changing(
        parts,
        goal,
        ({ store }) => void changeGoal(store, goal, (stored) => Object.assign(stored, { tests: tests ?? undefined })),
      ),
    "todo/add": ({ goal, ...draft }) =>
      edit(goal, draft.check, (store) => ({ id: addTodos(store, goal, [draft], Date.now())[0]?.id ?? "" })),
    "todo/edit": (input) => edit(input.goal, input.check, (store) => editTodo(store, input)),
    "todo/remove": ({ goal, todo }) => edit(goal, undefined, (store) => removeTodo(store, goal, todo)),
    "todo/decline_check": ({ goal, todo }) => changing(parts, goal, ({ store }) => declineCheck(store, goal, todo)),
    "todo/accept_check": (input) =>
      edit(input.goal, input.check, (store) => {
        if (todoOf(store, input.goal, input.todo).proposed_check !== input.check) {
          throw new Failure("bad_input", t("goal.other_check", { id: input.todo }));
        }
        editTodo(store, input);
      }),
  };
}
