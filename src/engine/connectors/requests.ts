import type { PendingRequest, Requests } from "../../connectors/index.ts";
import type { Goals } from "../../goals/index.ts";
import { agentOf, describeCall, goalOf, openGates } from "../../goals/index.ts";
import type { Need } from "../../protocol/index.ts";
import { needOf } from "../goals/announcer.ts";
import { gateHandlers } from "../goals/gates.ts";
import type { GoalService } from "../goals/service.ts";
import { sessionId } from "../sessions/catalog.ts";
import type { Sessions } from "../sessions/sessions.ts";

type Parts = Pick<Sessions, "needs"> & { goals: GoalService };

/** Nobody may say yes to what a card cannot show whole. */
const MAX_CARD_CHARS = 5000;
const MOST_CHOICES = 10;

/** The "Needs you" list for the cards. A press goes through the same handlers as a click in the window. */
export function createRequests(parts: Parts, { store }: Goals): Requests {
  const handlers = gateHandlers(parts);

  function needWith(id: string): Need | undefined {
    const gate = store.gates.first("id = ? AND state = 'open'", id);
    return gate ? needOf(store, gate) : parts.needs.list().find((need) => need.id === id);
  }

  return {
    pendingFor(id, agent) {
      const goal = goalOf(store, id);
      const handle = agentOf(goal, agent).session;
      const session = handle && sessionId(goal.workspace, handle);
      const gates = openGates(store, id).filter(({ todo = "" }) => {
        return (store.todos.first("goal = ? AND id = ?", id, todo)?.agent ?? agent) === agent;
      });
      const own = parts.needs.list().filter((need) => need.session === session);
      return [...own, ...gates.map((gate) => needOf(store, gate))].map(requestOf);
    },
    async decide(id, answer) {
      const need = needWith(id);
      if (!need) return false;
      if (need.kind === "approval") return parts.needs.reply(id, "approval", { allow: answer === 0 });
      const text = typeof answer === "string" ? answer : need.question.options[answer];
      return (
        text !== undefined &&
        handlers["need/answer"]({ need: id, text }, { viewing: null, gone: new AbortController().signal })
      );
    },
  };
}

function requestOf(need: Need): PendingRequest {
  const ask = need.kind === "approval" ? approvalOf(need) : questionOf(need);
  if (ask.text.length <= MAX_CARD_CHARS) return ask;
  return { ...ask, title: "Too long for a card: decide it in Longhaul", choices: [], takesWords: false };
}

function approvalOf({ id, request }: Need & { kind: "approval" }): PendingRequest {
  const choices = [request.covers_turn ? "Allow this turn" : "Allow once", "Deny"];
  return { id, title: "The agent needs approval", text: describeCall(request), choices, takesWords: false };
}

function questionOf({ id, question: { question, options }, gate }: Need & { kind: "question" }): PendingRequest {
  const takesWords = !gate || gate.kind === "question";
  const title = takesWords ? "The agent asks (reply to answer in words)" : "The goal needs a decision";
  // A button's label may be cut short.
  const text = takesWords ? [question, ...options.map((option) => `- ${option}`)].join("\n") : question;
  return { id, title, text, choices: options.slice(0, MOST_CHOICES), takesWords };
}
