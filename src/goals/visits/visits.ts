import { EventEmitter, once } from "node:events";
import type { AgentReport, Usage } from "../../protocol/index.ts";
import { t } from "../../protocol/index.ts";
import type { TurnEnding, Worker } from "../sessions.ts";

/** The turn of an attached agent: it lasts from when the agent is given its order until it says that it is over. */
export type Visit = {
  attempt: string;
  order: string;
  /** Any sign of life starts its lease again. */
  renew(): void;
  used(usage: Usage): void;
  end(result: { summary?: string; report?: AgentReport }): void;
};

/** Longhaul cannot start an attached agent's turn. This is where the agent and the supervisor meet instead. */
export type Visits = {
  /** The agent wants work until the result is called. */
  ask(goal: string, agent: string): () => void;
  asking(goal: string): string[];
  current(goal: string, agent: string): Visit | undefined;
  /** The supervisor's side of a visit. */
  worker(goal: string, agent: string, attempt: string, stopHost: () => void): Worker;
  /** To be called when a goal has changed. */
  changed(): void;
  /** False if the signal aborts first. */
  nextChange(signal: AbortSignal): Promise<boolean>;
};

const LEASE_MINUTES = 45;
const SILENT: TurnEnding = { reason: "limit", why: t("evidence.silent", { count: LEASE_MINUTES }) };

export function createVisits(): Visits {
  const askers = new Set<{ goal: string; agent: string }>();
  /** By goal, which has one open attempt at most. */
  const visits = new Map<string, Visit & { agent: string }>();
  const changes = new EventEmitter().setMaxListeners(0);

  function worker(goal: string, agent: string, attempt: string, stopHost: () => void): Worker {
    return ({ text, signal, onUsage, onWrite, onReport }) =>
      new Promise((resolve) => {
        const lease = setTimeout(() => finish(SILENT), LEASE_MINUTES * 60_000);
        function finish(ending: TurnEnding): void {
          signal.removeEventListener("abort", interrupt);
          clearTimeout(lease);
          visits.delete(goal);
          resolve(ending);
        }
        function interrupt(): void {
          stopHost();
          finish({ reason: "interrupted" });
        }
        signal.addEventListener("abort", interrupt);
        visits.set(goal, {
          ...{ agent, attempt, order: text },
          renew: () => void lease.refresh(),
          used: onUsage,
          end({ summary, report }) {
            // Its calls do not pass through Longhaul, so any of them may have been a write.
            onWrite();
            if (report) onReport(report);
            finish({ reason: "completed", reply: summary });
          },
        });
        changes.emit("change");
      });
  }

  return {
    worker,
    ask(goal, agent) {
      const asker = { goal, agent };
      askers.add(asker);
      return () => askers.delete(asker);
    },
    asking: (goal) => [...askers].filter((asker) => asker.goal === goal).map(({ agent }) => agent),
    current: (goal, agent) => (visits.get(goal)?.agent === agent ? visits.get(goal) : undefined),
    changed: () => void changes.emit("change"),
    nextChange: (signal) =>
      once(changes, "change", { signal }).then(
        () => true,
        () => false,
      ),
  };
}
