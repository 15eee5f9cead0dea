import { useEffect, useState } from "react";
import type { Live, SessionStatus } from "../../protocol/index.ts";
import { text } from "./strings.ts";

/** What a session is doing, in words. Empty when it is doing nothing. */
export function activityOf(status: SessionStatus, live: Live | undefined): string {
  if (status === "needs_you") return text.needsYou;
  if (status === "busy") return text.busy;
  if (live?.behind) return text.behind(live.behind);
  if (!live?.turn) return "";
  if (live.wait?.code === "rate_limited") return text.rateLimited;
  if (live.wait) return live.wait.code === "network" ? text.reconnecting : text.retrying;
  if (live.silent_since) return text.silent;
  if (live.running.length > 0) return text.running;
  return live.reply?.text ? text.writing : text.thinking;
}

export function isAtWork(status: SessionStatus): boolean {
  return status === "running" || status === "waiting" || status === "needs_you";
}

/** The time, renewed at this interval. */
export function useNow(everyMs = 1000): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return now;
}
