import { type Answer, conclude, detailOf, fixChecks, gateOf, goalOf, resolveGate, stepsOf } from "../../goals/index.ts";
import { deliveryChoice, Failure, t } from "../../protocol/index.ts";
import { withoutKeys } from "../../system/index.ts";
import type { Handlers } from "../handlers.ts";
import { needHandlers } from "../needs.ts";
import type { Sessions } from "../sessions/sessions.ts";
import { NO, needOf, YES } from "./announcer.ts";
import { changing } from "./changing.ts";
import type { GoalService } from "./service.ts";

type Parts = Pick<Sessions, "needs"> & { goals: GoalService };

export function gateHandlers(parts: Parts): Handlers<"gate/" | "need/list" | "need/answer"> {
  const ofSessions = needHandlers(parts.needs);

  async function resolve(id: string, given: Answer): Promise<boolean> {
    const { goal, kind } = gateOf((await parts.goals.open()).store, id);
    if (given.choice && kind !== "delivery") throw new Failure("bad_input", t("gate.no_choice"));
    const answer = kind === "delivery" ? choiceIn(given) : { ...given, text: given.text && withoutKeys(given.text) };
    const concludes = kind === "review" ? answer.approve : kind === "delivery" && answer.choice !== "wait";
    return changing(parts, goal, async (goals) => {
      const { store } = goals;
      const accepted = answer.approve ? stepsOf(store, gateOf(store, id)).map((step) => step.proposed_check) : [];
      const record = accepted.length > 0 ? await fixChecks(goalOf(store, goal), accepted) : undefined;
      const resolved = store.transaction(() => {
        record?.(store, goal);
        return resolveGate(store, id, answer, Date.now());
      });
      if (resolved && concludes) await conclude(goals, goal);
      return resolved;
    });
  }

  return {
    async "gate/detail"({ gate }) {
      const { store } = await parts.goals.open();
      return detailOf(store, gateOf(store, gate)) ?? "";
    },
    "gate/patch": async ({ gate }) => gateOf((await parts.goals.open()).store, gate).patch ?? "",
    "gate/call": async ({ gate }) => gateOf((await parts.goals.open()).store, gate).asked ?? null,
    async "gate/cause"({ gate }) {
      const { detail = "", cause } = gateOf((await parts.goals.open()).store, gate);
      return { message: detail, i18n: cause };
    },
    "gate/resolve": ({ gate, ...answer }) => resolve(gate, answer),
    "gate/choose": ({ gate, choice }) => resolve(gate, { approve: choice === "apply", choice }),
    async "need/list"() {
      const store = (await parts.goals.ifAny())?.store;
      const gates = store?.gates.all("state = 'open'").map((gate) => needOf(store, gate)) ?? [];
      return [...parts.needs.list(), ...gates].sort((a, b) => a.at - b.at);
    },
    async "need/answer"({ need, text }, client) {
      const gate = (await parts.goals.ifAny())?.store.gates.first("id = ?", need);
      if (!gate) return ofSessions["need/answer"]({ need, text }, client);
      if (gate.kind !== "question" && (text === YES || text === NO)) return resolve(need, { approve: text === YES });
      if (gate.kind === "delivery") return resolve(need, { approve: true, text });
      if (gate.kind === "outcome") throw new Failure("bad_input", t("gate.needs_yes_or_no", { yes: YES, no: NO }));
      // Free text answers a question or advises a retry. It never approves anything else.
      return resolve(need, { approve: ["question", "stuck", "handover"].includes(gate.kind), text });
    },
  };
}

/** Words that come with a yes must be one of the choices, so that "wait" is never taken for "apply". */
function choiceIn({ approve, text, choice }: Answer): Answer {
  if (!approve || !text) return { approve, choice };
  const { data } = deliveryChoice.safeParse(text.toLowerCase().replace(/[\s-]+/g, "_"));
  if (!data) throw new Failure("bad_input", t("gate.needs_choice"));
  return { approve: data === "apply", choice: data };
}
