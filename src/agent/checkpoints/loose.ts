import { type Key, parentOf } from "./names.ts";
import { saveTogether } from "./objects.ts";
import { observe, type Site } from "./observe.ts";
import { shouldYield, yieldToEventLoop } from "./pace.ts";
import type { State, Transition } from "./state.ts";

// What a call names outside the checkpoint, in a crowded folder say, is saved before it and looked at again after.

export type States = Map<Key, State>;

/** Also of the folders above, as far as `isLoose`, because the call may make those. */
export function statesOf(site: Site, keys: Iterable<Key>, isLoose: (key: Key) => boolean): Promise<States> {
  const states: States = new Map();
  return saveTogether(site.objects, async () => {
    for (const named of keys) {
      for (let key = named; key !== "" && !states.has(key) && isLoose(key); key = parentOf(key)) {
        states.set(key, await observe({ ...site, crowded: undefined }, key));
        if (shouldYield()) await yieldToEventLoop();
      }
    }
    return states;
  });
}

export function differences(before: States, after: States): Transition[] {
  return [...new Set([...before.keys(), ...after.keys()])]
    .map((key): Transition => ({ key, from: before.get(key) ?? "absent", to: after.get(key) ?? "absent" }))
    .filter(({ from, to }) => from !== to);
}
