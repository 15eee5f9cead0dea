import type { PromptResponse, SessionUpdate } from "@agentclientprotocol/sdk";
import type { Cost, Usage } from "../../../protocol/index.ts";
import { addUsage, NO_USAGE } from "../../../protocol/index.ts";
import { fieldsOf } from "../../../system/index.ts";
import type { Turn } from "../../loop/turn.ts";

/** Records the tokens and the money that an agent reports. The protocol does not oblige it to report any. */
export type UsageMeter = {
  take(update: SessionUpdate): void;
  /** Ends a prompt. */
  close(response?: PromptResponse): void;
};

export function createUsageMeter(turn: Turn, costSince: (total: number) => number): UsageMeter {
  let counted = NO_USAGE;
  let context = 0;
  let cost: Cost | undefined;

  function count(usage: Usage): void {
    if (usage.input + usage.output === 0 && !usage.cost) return;
    counted = addUsage(counted, usage);
    turn.trace({ event: "host_usage", usage });
  }

  return {
    take(update) {
      // Qwen Code reports each request as it ends.
      if (update.sessionUpdate === "agent_message_chunk") count(usageIn(update._meta?.usage));
      if (update.sessionUpdate !== "usage_update") return;
      context = update.used;
      const amount = update.cost ? costSince(update.cost.amount) : 0;
      if (update.cost && amount > 0) cost = { amount: amount + (cost?.amount ?? 0), currency: update.cost.currency };
    },
    close(response) {
      const whole = usageIn(fieldsOf(response).usage);
      // The size of its context is the least that it can have sent.
      const least: Usage = { ...NO_USAGE, input: context, estimated: true };
      count({ ...(counted.input > 0 ? NO_USAGE : whole.input > 0 ? whole : least), cost });
      [counted, context, cost] = [NO_USAGE, 0, undefined];
    },
  };
}

/** Agents differ on whether cached tokens are part of the input, but not on the total. */
function usageIn(reported: unknown): Usage {
  const tokens = (field: string): number => {
    const value = fieldsOf(reported)[field];
    return typeof value === "number" && value > 0 ? Math.round(value) : 0;
  };
  const output = tokens("outputTokens");
  const input = Math.max(tokens("inputTokens"), tokens("totalTokens") - output);
  return { input, cached: Math.min(input, tokens("cachedReadTokens")), output };
}
