import { type Text, t } from "../protocol/index.ts";

/** How far a request has come. */
export type Stage = "connecting" | "working" | "finished";

/**
 * Seconds of silence that each stage allows. A local model may read a long prompt for minutes, and some servers say
 * nothing while they write a whole tool call. A dead connection is found much sooner, by TCP's keep-alive.
 */
const SILENCE: Record<Stage, number> = { connecting: 20, working: 600, finished: 3 };

/** Keep-alive comments show life, not progress, and excuse no more than this. */
const SECONDS_WITHOUT_PROGRESS = 20 * 60;

/** A reply that has not advanced for this long is worth telling the person of. */
const NOTICED_SECONDS = 20;

/** A tick that comes this late means that the computer slept, and the connection is as good as dead. */
const SLEEP_MS = 30_000;

/** Services that fell silent. Cutting one off at the same point each time would never end, so it gets longer. */
const slowServices = new Set<string>();

export type Watchdog = { heard(): void; stop(): void };

type Watched = {
  service: string;
  stage(): Stage;
  progress(): number;
  onStall(why: Text): void;
  /** Hears when the reply last advanced, once that is long ago, and null when it does again. */
  onSilence?(since: number | null): void;
};

/** Calls `onStall` when a request is no longer worth waiting for. */
export function startWatchdog({ service, stage, progress, onStall, onSilence }: Watched): Watchdog {
  let lastTick = Date.now();
  let lastProgress = 0;
  let silentSeconds = 0;
  let idleSeconds = 0;

  function tick(): void {
    const slept = Date.now() - lastTick > SLEEP_MS;
    lastTick = Date.now();
    silentSeconds++;
    const hasAdvanced = progress() > lastProgress;
    if (hasAdvanced && idleSeconds >= NOTICED_SECONDS) onSilence?.(null);
    idleSeconds = hasAdvanced ? 0 : idleSeconds + 1;
    if (idleSeconds === NOTICED_SECONDS) onSilence?.(lastTick - idleSeconds * 1000);
    lastProgress = progress();

    const isWorking = stage() === "working";
    if (slept) {
      onStall(t("connection.slept"));
    } else if (silentSeconds >= SILENCE[stage()] && !(isWorking && slowServices.has(service))) {
      if (isWorking) slowServices.add(service);
      onStall(t("connection.silent", { count: silentSeconds }));
    } else if (idleSeconds >= SECONDS_WITHOUT_PROGRESS) {
      onStall(t("connection.stalled", { count: idleSeconds / 60 }));
    }
  }

  const timer = setInterval(tick, 1000);
  return {
    heard: () => {
      silentSeconds = 0;
    },
    stop: () => clearInterval(timer),
  };
}
