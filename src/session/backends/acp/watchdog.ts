/** Notices an agent that has gone silent. */
export type Watchdog = {
  /** Starts the wait again. */
  feed(): void;
  /** The agent is not expected to speak while it waits for us. */
  excused<Result>(work: () => Promise<Result>): Promise<Result>;
  stop(): void;
};

/** `limitMs` is asked whenever the wait starts or runs out, since it depends on what the agent is doing. */
export function createWatchdog(limitMs: () => number, onSilence: (ms: number) => void): Watchdog {
  let timer: NodeJS.Timeout | undefined;
  let heardAt = 0;
  let excuses = 0;

  function check(): void {
    clearTimeout(timer);
    if (excuses > 0) return;
    const left = heardAt + limitMs() - performance.now();
    if (left > 0) timer = setTimeout(check, left);
    else onSilence(limitMs());
  }

  function feed(): void {
    heardAt = performance.now();
    check();
  }

  return {
    feed,
    async excused(work) {
      excuses++;
      try {
        return await work();
      } finally {
        excuses--;
        feed();
      }
    },
    stop() {
      excuses++;
      check();
    },
  };
}
