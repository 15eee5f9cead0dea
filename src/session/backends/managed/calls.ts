import { Failure } from "../../../protocol/index.ts";
import type { Order, Outcome, Report } from "./bridge.ts";
import type { CallEvent } from "./proxy.ts";

/** Longhaul's side of the calls of one reply. The runtime reports on each, and waits for an order. */
export type Calls = {
  /** The calls that the runtime is about to be given. */
  expect(callIds: string[]): void;
  receive(event: CallEvent): void;
  /** Answers the call's last report, if there is an `order`, and waits for its next. */
  next(callId: string, order?: Order): Promise<Report>;
  /** Ends the call. From now on each report on it gets this for an answer. */
  record(callId: string, outcome: Outcome): void;
  /** No more reports will come on these calls. */
  giveUp(why: unknown): void;
};

type Call = { waiting?: CallEvent; unread?: Report; recorded?: Outcome; wake?(): void };

/** As when one of an extension's tools calls another. */
const NOT_THE_MODELS: Outcome = { text: "Refused: only the model's own calls can run in Longhaul.", failed: true };

export function createCalls(): Calls {
  let calls = new Map<string, Call>();
  let fault: unknown;

  return {
    expect(callIds) {
      calls = new Map(callIds.map((id) => [id, {}]));
      fault = undefined;
    },
    receive(event) {
      const { report } = event;
      const call = calls.get(report.callId);
      if (!call || call.recorded) return event.answer({ outcome: call?.recorded ?? NOT_THE_MODELS, recorded: true });
      call.unread = report;
      if (report.stage === "ended" && report.goesOn) event.answer({ outcome: report.outcome });
      else call.waiting = event;
      call.wake?.();
    },
    async next(callId, order) {
      const call = calls.get(callId);
      if (!call) throw new Failure("bad_input", NOT_THE_MODELS.text);
      if (order) answer(call, order);
      while (!call.unread) {
        if (fault) throw fault;
        await new Promise<void>((resolve) => (call.wake = resolve));
      }
      const report = call.unread;
      call.unread = undefined;
      return report;
    },
    record(callId, outcome) {
      const call = calls.get(callId) ?? {};
      call.recorded = outcome;
      answer(call, { outcome, recorded: true });
    },
    giveUp(why) {
      fault = why;
      for (const call of calls.values()) call.wake?.();
    },
  };
}

function answer(call: Call, order: Order): void {
  call.waiting?.answer(order);
  call.waiting = undefined;
}
