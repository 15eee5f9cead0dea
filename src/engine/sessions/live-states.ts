import type { SessionEvent } from "../../protocol/index.ts";
import { advanceLive, type Live, type LiveEvent } from "../../protocol/index.ts";
import type { Bus } from "../bus.ts";
import { changeBy, idleLiveState } from "./live-changes.ts";
import type { Meter } from "./meter.ts";

/** The live state of each session that has a writer here. It is always the fold of the events published so far. */
export type LiveStates = {
  get(id: string): Live | undefined;
  /** Starts to follow a session that has just been opened. */
  begin(id: string, folder: string, budget: number): void;
  end(id: string): void;
  change(id: string, change: Partial<Live>): void;
  /** Passes on an event of the session, and what it changes. */
  handleEvent(id: string, event: SessionEvent): void;
  /** Sends at once the text that is buffered. */
  flush(id: string): void;
  /** Computes the session's cost, and publishes it. */
  updateCost(id: string): void;
};

type Delta = Extract<LiveEvent, { type: "delta" }>;

/** Text is sent about once a frame, however small the model's pieces are. */
const BUFFER_MS = 25;

export function createLiveStates(bus: Bus, meter: Meter): LiveStates {
  const states = new Map<string, Live>();
  const buffers = new Map<string, { delta: Delta; timer: NodeJS.Timeout }>();

  function publish(session: string, event: LiveEvent): void {
    const live = states.get(session);
    if (live) states.set(session, advanceLive(live, event));
    bus.publish({ session, ...event });
  }

  function flush(id: string): void {
    const gathered = buffers.get(id);
    if (!gathered) return;
    buffers.delete(id);
    clearTimeout(gathered.timer);
    publish(id, gathered.delta);
  }

  function bufferDelta(id: string, delta: Delta): void {
    const gathered = buffers.get(id)?.delta;
    if (gathered?.kind === delta.kind) {
      gathered.text += delta.text;
      return;
    }
    flush(id);
    buffers.set(id, { delta: { ...delta }, timer: setTimeout(flush, BUFFER_MS, id) });
  }

  function change(id: string, changed: Partial<Live>): void {
    flush(id);
    publish(id, { type: "live", change: changed });
  }

  function updateCost(id: string): void {
    meter.costOf(id).then(
      // A reply of a model with no price takes away a cost that was shown.
      (cost) => (cost || states.get(id)?.cost) && change(id, { cost }),
      () => change(id, { cost: null }),
    );
  }

  function handleEvent(session: string, event: SessionEvent): void {
    if (event.type === "delta") {
      bufferDelta(session, event);
      return;
    }
    if (event.type === "thread" && event.event.type === "delta") return;
    flush(session);
    if (event.type === "thread" && event.event.type === "message")
      bus.publish({ session, type: "thread", thread: event.thread_id, message: event.event.message });
    const live = states.get(session);
    const changed = live && changeBy(live, event);
    if (event.type === "message" || event.type === "trace" || event.type === "warning")
      bus.publish({ session, ...event });
    if (event.type === "changes") bus.publish({ type: "files_changed", session });
    if (changed) change(session, changed);
    if (changed?.usage) updateCost(session);
  }

  return {
    get: (id) => states.get(id),
    begin(id, folder, budget) {
      const live = idleLiveState(folder, budget);
      states.set(id, live);
      // Recovery may have delivered input, and counted a crashed turn's tokens.
      change(id, { queued: live.queued, usage: live.usage });
    },
    end: (id) => states.delete(id),
    change,
    flush,
    handleEvent,
    updateCost,
  };
}
