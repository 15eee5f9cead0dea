import { uptime } from "node:os";
import type { Receipt } from "../../goals/index.ts";
import { type Admitted, askOutcome, holdAttempt, openReceipt, updateReceipt } from "../../goals/index.ts";
import type { DraftFacts, Handover, StopReason } from "../../protocol/index.ts";
import type { BindingUse } from "../bindings.ts";
import type { Action, Aim, Observation, Report } from "./messages.ts";
import { HANDOVERS } from "./texts.ts";

/** Writes a draft's receipt ahead of each action, so that it is accurate even if Longhaul crashes. */
export type DraftLog = {
  /** How many actions were sent to the application. */
  actions(): number;
  /** The window that this attempt has seen, or else the last one that the goal saw. */
  window(): Pick<Aim, "handle" | "isBound">;
  recordIntent(action: Action): void;
  note(report: Report): void;
  handOver(why: Handover): void;
  revoke(): void;
  /** Call this only once all that was set has been read back. */
  close(reason: StopReason): void;
};

/** `target` is absent if the window was not free. */
export type DraftStart = { use: BindingUse; attempt: Admitted; target?: string };

/** Why an action could not be read back, where that is known. */
const UNREAD: Partial<Record<Handover, string>> = {
  closed: "The window closed before this could be read back.",
  elsewhere: "The window turned to another page before this could be read back.",
};

export function openLog({ use: { context, goal, binding }, attempt, target }: DraftStart): DraftLog {
  const { store, announce } = context;
  const facts: DraftFacts = { stop_reason: "failed", actions: 0, screen_reached: false, draft_present: false };
  const opening = { operation: "draft", status: "failed", target, draft: facts, detail: "" } as const;
  let receipt = openReceipt(store, attempt, binding, opening);
  let seen: Observation | undefined;

  // Process ids start again with the computer.
  const since = Math.max(binding.draft?.allowed_at ?? 0, Date.now() - uptime() * 1000);
  const where = "goal = ? AND target = ? AND doc ->> 'handle' IS NOT NULL AND doc ->> 'at' >= ? ORDER BY rowid DESC";
  const earlier = store.receipts.first(where, goal, target ?? "", since)?.handle;

  const settled = (): Receipt["status"] => (facts.actions > 0 ? "committed" : "failed");

  function write(line: string, status = receipt.status): void {
    receipt = updateReceipt(store, receipt, {
      status,
      draft: facts,
      handle: seen?.handle,
      detail: `${receipt.detail}${line}\n`,
    });
  }

  /** If an action was still in flight, the person is asked about its outcome, whatever the reason for stopping. */
  function stop(why?: Handover): void {
    const isUnknown = receipt.status === "pending";
    write(isUnknown ? ((why && UNREAD[why]) ?? "No answer came.") : `Stopped: ${why ?? "revoked"}`);
    if (isUnknown) askOutcome(store, receipt);
    else if (why) holdAttempt(store, receipt, { kind: "handover", text: HANDOVERS[why], draft: why });
    announce(goal);
  }

  return {
    actions: () => facts.actions,
    window: () => ({ handle: seen?.handle ?? earlier, isBound: seen !== undefined }),
    recordIntent(action) {
      const name = seen?.controls.find(({ id }) => id === action.element)?.name || action.element;
      const value = "text" in action ? action.text : action.checked;
      write(`Set ${JSON.stringify(name)} to ${JSON.stringify(value)}`, "pending");
    },
    note({ effect, observation, refusal }) {
      seen = observation ?? seen;
      facts.screen_reached ||= observation !== undefined;
      if (effect) facts.actions++;
      write(effect ? `Read back: ${effect}` : refusal ? `Refused: ${refusal}` : "Observed", settled());
    },
    handOver(why) {
      if (why === "dialog") facts.stop_reason = "blocked_by_unknown_modal";
      stop(why);
    },
    revoke: () => stop(),
    close(reason) {
      Object.assign(facts, { stop_reason: reason, draft_present: facts.actions > 0 });
      write(
        facts.draft_present ? "The whole draft read back as it was left." : "Nothing was set.",
        facts.screen_reached ? "committed" : "failed",
      );
      announce(goal);
    },
  };
}
