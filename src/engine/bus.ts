import type { EngineEvent, News } from "../protocol/index.ts";

/** Numbers the engine's events and hands each to every listener at once, so all hear them in one order. */
export type Bus = {
  publish(news: News): void;
  subscribe(listener: (event: EngineEvent) => void): () => void;
  /** The number of the latest event. */
  seq(): number;
};

export function createBus(): Bus {
  const listeners = new Set<(event: EngineEvent) => void>();
  let seq = 0;
  return {
    publish(news) {
      const event = { ...news, seq: ++seq };
      for (const listener of listeners) listener(event);
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    seq: () => seq,
  };
}
