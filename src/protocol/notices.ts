import type { ClientEvent, Subject } from "./engine-events.ts";
import type { GoalSummary } from "./goals.ts";
import type { Language } from "./language.ts";

/** A notification never quotes a request or a result, since a locked screen shows it too. */
export const NOTICE_WORDS = {
  approval: { en: "It needs your approval.", zh: "需要你确认。" },
  question: { en: "It has a question for you.", zh: "有一个问题要问你。" },
  completed: { en: "It has finished.", zh: "已完成。" },
  halted: { en: "It stopped before it finished.", zh: "还没完成就停下了。" },
  gate: { en: "The goal needs your decision.", zh: "目标需要你做决定。" },
  goal_finished: { en: "The goal is finished.", zh: "目标已完成。" },
} satisfies Record<string, Record<Language, string>>;

/** A later notice with the same `key` replaces this one. */
export type Notice = { key: string; kind: keyof typeof NOTICE_WORDS; title?: string; subject: Subject };

/** Returns a function that maps an event to a notice, if it deserves a notification. */
export function createNoticer(known: GoalSummary[]): (event: ClientEvent) => Notice | undefined {
  const goals = new Map(known.map((goal) => [goal.id, goal]));

  function aboutGoal(goal: string, key: string, kind: Notice["kind"]): Notice {
    return { key, kind, title: goals.get(goal)?.objective, subject: { goal } };
  }

  return (event) => {
    switch (event.type) {
      case "need": {
        const { id, kind, session, gate } = event.need;
        return gate ? aboutGoal(gate.goal, id, "gate") : { key: id, kind, subject: { session } };
      }
      case "work_ended":
        return { key: event.session, kind: event.outcome, subject: { session: event.session } };
      case "goal": {
        const { id, state } = event.goal;
        const hasJustFinished = state === "finished" && goals.get(id)?.state !== "finished";
        goals.set(id, event.goal);
        return hasJustFinished ? aboutGoal(id, id, "goal_finished") : undefined;
      }
      default:
        return undefined;
    }
  };
}
