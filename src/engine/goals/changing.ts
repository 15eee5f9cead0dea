import type { Goals } from "../../goals/index.ts";
import { goalOf } from "../../goals/index.ts";
import type { GoalService } from "./service.ts";

/** Changes a goal. Then wakes its supervisor and tells the front ends, whether or not the change went through. */
export async function changing<Result>(
  parts: { goals: GoalService },
  goal: string,
  change: (goals: Goals) => Result | Promise<Result>,
): Promise<Result> {
  const goals = await parts.goals.open();
  goalOf(goals.store, goal);
  try {
    return await parts.goals.track(async () => change(goals));
  } finally {
    goals.supervisor.wake(goal);
    goals.announce(goal);
  }
}
