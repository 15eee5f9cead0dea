import type { SessionEvent } from "../../protocol/events.ts";
import { advanceLive, type Live, type LiveEvent } from "../../protocol/live.ts";
import type { Bus } from "../bus.ts";
import { changeBy, liveAtRest } from "./live-changes.ts";
import type { Meter } from "./meter.ts";

/** The live state of each session that has a writer here. It is always exactly what the events so far have told. */
export type Lives = {
  get(id: string): Live | undefined;
  /** Starts to follow a session that has just been opened. */
  begin(id: string, folder: string, budget: number): void;
  end(id: string): void;
  change(id: string, change: Partial<Live>): void;
  /** Passes on an event of the session, and what it changes. */
  hear(id: string, event: SessionEvent): void;
  /** Works out the session's cost, and tells it. */
  price(id: string): void;
};

type Delta = Extract<LiveEvent, { type: "delta" }>;

/** Text is sent about once a frame, however small the model's pieces are. */
const GATHER_MS = 25;

export function createLives(bus: Bus, meter: Meter): Lives {
  const lives = new Map<string, Live>();
  const gathering = new Map<string, { delta: Delta; timer: NodeJS.Timeout }>();

  function tell(session: string, event: LiveEvent): void {
    const live = lives.get(session);
    if (live) lives.set(session, advanceLive(live, event));
    bus.publish({ session, ...event });
  }

  function flush(id: string): void {
    const gathered = gathering.get(id);
    if (!gathered) return;
    gathering.delete(id);
    clearTimeout(gathered.timer);
    tell(id, gathered.delta);
  }

  function gather(id: string, delta: Delta): void {
    const gathered = gathering.get(id)?.delta;
    if (gathered?.kind === delta.kind) {
      gathered.text += delta.text;
      return;
    }
    flush(id);
    gathering.set(id, { delta: { ...delta }, timer: setTimeout(flush, GATHER_MS, id) });
  }

  function change(id: string, changed: Partial<Live>): void {
    flush(id);
    tell(id, { type: "live", change: changed });
  }

  function price(id: string): void {
    meter.costOf(id).then(
      (cost) => cost && change(id, { cost }),
      () => change(id, { cost: null }),
    );
  }

  function hear(session: string, event: SessionEvent): void {
    if (event.type === "delta") {
      gather(session, event);
      return;
    }
    if (event.type === "thread" && event.event.type === "delta") return;
    flush(session);
    if (event.type === "thread" && event.event.type === "message")
      bus.publish({ session, type: "thread", thread: event.thread_id, message: event.event.message });
    const live = lives.get(session);
    const changed = live && changeBy(live, event);
    if (event.type === "message" || event.type === "trace" || event.type === "warning")
      bus.publish({ session, ...event });
    if (event.type === "changes") bus.publish({ type: "files_changed", session });
    if (changed) change(session, changed);
    if (changed?.usage) price(session);
  }

  return {
    get: (id) => lives.get(id),
    begin(id, folder, budget) {
      const live = liveAtRest(folder, budget);
      lives.set(id, live);
      // Recovery may have delivered input, and counted a crashed turn's tokens.
      change(id, { queued: live.queued, usage: live.usage });
    },
    end: (id) => lives.delete(id),
    change,
    hear,
    price,
  };
}
