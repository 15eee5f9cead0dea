import type { ClientEvent } from "../../protocol/engine-events.ts";
import { subscribe } from "../api.ts";

/**
 * Keeps some of the engine's state current: loads it now and after each reconnection, and applies events in between.
 * `apply` must set a state, so that applying an event twice is harmless.
 */
export function follow(load: () => Promise<unknown>, apply: (event: ClientEvent) => void): Promise<void> {
  async function catchUp(): Promise<void> {
    // An event can overtake the answer, which is then the older of the two.
    const heard: ClientEvent[] = [];
    const stopListening = subscribe((event) => heard.push(event));
    await load().finally(stopListening);
    heard.forEach(apply);
  }

  subscribe((event) => {
    apply(event);
    if (event.type === "connection" && event.state === "restored") void catchUp();
  });
  return catchUp();
}
