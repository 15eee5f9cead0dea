import type { IncomingHttpHeaders } from "node:http";
import { textOf } from "../system/index.ts";

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

/** A reset says when a limit is whole again, and a request that was only a little too large fits long before. */
const LONGEST_GUESS_MS = 60_000;

/** How many milliseconds the service wants us to wait, by the plainest of the ways in which it may say so. */
export function askedWait(status: number, headers: IncomingHttpHeaders, message: string): number {
  // The x-ratelimit headers come with every reply, so they explain only a 429.
  return retryAfter(headers) ?? resetInMessage(message) ?? (status === 429 ? resetInHeaders(headers) : 0);
}

function retryAfter({ "retry-after-ms": ms, "retry-after": after }: IncomingHttpHeaders): number | undefined {
  if (ms && Number(ms) >= 0) return Number(ms);
  if (!after) return undefined;
  return Number.isNaN(Number(after)) ? timeUntil(Date.parse(after)) : Number(after) * 1000;
}

/** Ark names the time in its message. The offset counts: the "CST" after it is China's. */
function resetInMessage(message: string): number | undefined {
  return timeUntil(Date.parse(/reset at (\d{4}-\d\d-\d\d \d\d:\d\d:\d\d [+-]\d{4})/.exec(message)?.[1] ?? ""));
}

/** Waits for the limits that are used up. If none is, the request wanted more tokens than remain. */
function resetInHeaders(headers: IncomingHttpHeaders): number {
  const resetOf = (limit: string): number => parseReset(textOf(headers[`x-ratelimit-reset${limit}`])) ?? 0;
  const usedUp = ["", "-requests", "-tokens"].filter((limit) => headers[`x-ratelimit-remaining${limit}`] === "0");
  if (usedUp.length > 0) return Math.max(...usedUp.map(resetOf));
  return Math.min(resetOf("-tokens") || resetOf("-requests") || resetOf(""), LONGEST_GUESS_MS);
}

/** A duration such as `1m2.5s`, a count of seconds, or a time: a date, or seconds or milliseconds since 1970. */
function parseReset(reset: string): number | undefined {
  const parts = [...reset.matchAll(/(\d+(?:\.\d+)?)(ms|s|m|h)/g)];
  if (parts.length > 0)
    return parts.reduce((sum, [, count, unit = ""]) => sum + Number(count) * (UNIT_MS[unit] ?? 0), 0);
  const count = Number(reset);
  if (Number.isNaN(count)) return timeUntil(Date.parse(reset));
  if (count > 1e12) return timeUntil(count);
  return count > 1e9 ? timeUntil(count * 1000) : count * 1000;
}

function timeUntil(time: number): number | undefined {
  return Number.isNaN(time) ? undefined : Math.max(0, time - Date.now());
}
