import { EXIT } from "./exit.ts";

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

/** The first signal stops the turn cleanly. A second exits at once, which the ledgers recover from. */
export function stopOnSignals(): AbortSignal {
  const interrupter = new AbortController();
  for (const signal of STOP_SIGNALS) {
    process.on(signal, () => {
      if (interrupter.signal.aborted) process.exit(EXIT.interrupted);
      interrupter.abort();
    });
  }
  return interrupter.signal;
}
