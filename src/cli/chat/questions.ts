import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { type Menu, type OpenMenu, openMenu } from "./menu.ts";
import type { Interrupt } from "./person.ts";
import type { Screen } from "./screen.ts";

/** Shows one menu at a time, in place of the message that is being written. */
export type Questions = {
  /** For what the person asked for. Undefined if they leave it. */
  ask<Value>(menu: Menu<Value>): Promise<Value | undefined>;
  /** For what they did not expect. It waits for a pause in their typing, so that no key of theirs answers it. */
  interrupt: Interrupt;
  /** Only a menu that they asked for has `leave`. */
  current(): (OpenMenu & { leave?(): void }) | undefined;
  noteKey(): void;
};

const QUIET_MS = { always: 250, afterKey: 1000 };

export function createQuestions(screen: Screen, isTyping: () => boolean): Questions {
  const oneAtATime = pLimit(1);
  let current: ReturnType<Questions["current"]>;
  let lastKeyAt = 0;

  function show<Value>(menu: Menu<Value>, signal: AbortSignal, leave?: () => void): Promise<Value> {
    return new Promise<Value>((resolve, reject) => {
      signal.throwIfAborted();
      signal.addEventListener("abort", () => reject(signal.reason), { once: true });
      current = { ...openMenu(screen, menu, resolve), leave };
      screen.requestRender();
    }).finally(() => {
      current = undefined;
      screen.requestRender();
    });
  }

  return {
    ask(menu) {
      const left = new AbortController();
      return oneAtATime(() => show(menu, left.signal, () => left.abort())).catch(() => undefined);
    },
    interrupt: (menu, signal, lead) =>
      oneAtATime(async () => {
        signal.throwIfAborted();
        if (lead) screen.print(lead);
        do await sleep(QUIET_MS.always, undefined, { signal }).catch(() => signal.throwIfAborted());
        while (Date.now() - lastKeyAt < (isTyping() ? QUIET_MS.afterKey : QUIET_MS.always));
        return show(menu, signal);
      }),
    current: () => current,
    noteKey() {
      lastKeyAt = Date.now();
    },
  };
}
