import { isOutOfTokens } from "../../connectors/index.ts";
import type { Goals } from "../../goals/index.ts";
import { charge } from "../../goals/index.ts";
import type { Trace } from "../../protocol/index.ts";
import { sessionId } from "../sessions/catalog.ts";
import type { Sessions } from "../sessions/sessions.ts";

/**
 * Charges the goal for a turn from the moment that it takes a message from Lark, and stops that turn when the tokens
 * run out. Attempts are charged elsewhere. Returns the function that unsubscribes.
 */
export function chargeLarkTurns({ bus, turns }: Pick<Sessions, "bus" | "turns">, goals: Goals): () => void {
  /** The goal that pays for a session's running turn. */
  const payers = new Map<string, string>();

  function begin(session: string): void {
    const goal = goals.store.goals
      .all("true")
      .find(({ workspace, agents }) =>
        agents.some((agent) => agent.session && sessionId(workspace, agent.session) === session),
      );
    if (goal) payers.set(session, goal.id);
  }

  function follow(session: string, trace: Trace): void {
    const goal = payers.get(session);
    if (!goal) return;
    if (trace.event === "done" || !goals.store.goals.first("id = ?", goal)) {
      payers.delete(session);
    } else if ("usage" in trace && trace.usage) {
      charge(goals.store, goal, { tokens: trace.usage.input + trace.usage.output }, trace.usage.cost);
      goals.announce(goal);
    } else if ((trace.event === "llm_request" || trace.event === "host_reply") && isOutOfTokens(goals, goal)) {
      // Stopping here, and not at the charge, keeps an answer that is already paid for.
      void turns.stop(session);
    }
  }

  return bus.subscribe((event) => {
    if (event.type === "trace") follow(event.session, event.trace);
    if (event.type !== "message" || turns.isInAttempt(event.session)) return;
    if (event.message.role === "user" && event.message.origin === "lark") begin(event.session);
  });
}
