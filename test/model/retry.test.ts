import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { pauses, withRetries } from "../../src/model/retry.ts";
import { fails, says } from "../support/model.ts";
import { outcomeOf } from "./support.ts";

beforeEach(() => vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "Date"], now: 1e12 }));
afterEach(() => vi.useRealTimers());

/** Retries against a service that answers `reply` for `outageMs`, and runs the clock until that ends. */
async function retryThrough(reply, outageMs, { onWait = () => {}, signal = new AbortController().signal } = {}) {
  const failure = await outcomeOf(reply);
  const start = Date.now();
  const times = [];
  async function attempt() {
    times.push(Date.now() - start);
    if (Date.now() - start < outageMs) throw failure;
    return "ok";
  }
  const result = withRetries(attempt, { signal, onWait }).catch((error) => error);
  await vi.runAllTimersAsync();
  return { result: await result, times };
}

const limit = (name, remaining, reset) => ({
  [`x-ratelimit-remaining${name}`]: remaining,
  [`x-ratelimit-reset${name}`]: reset,
});

test.for([
  [{ "retry-after": "2" }, 2000],
  [{ "retry-after": "2", "retry-after-ms": "1500" }, 1500],
  [{ "retry-after": new Date(1e12 + 7000).toUTCString() }, 7000],
  [{ "retry-after": "2", ...limit("-tokens", "0", "9s") }, 2000],
  [{ ...limit("-requests", "0", "1m2.5s"), ...limit("-tokens", "0", "750ms") }, 62_500],
  [{ ...limit("-requests", "912", "7h12m"), ...limit("-tokens", "0", "750ms") }, 750],
  [{ ...limit("-requests", "912", "7h12m"), ...limit("-tokens", "400", "6m0s") }, 60_000],
  [limit("", "0", "3"), 3000],
  [limit("", "0", `${1e9 + 4}`), 4000],
  [limit("", "0", `${1e12 + 5000}`), 5000],
  [limit("-requests", "0", new Date(1e12 + 6000).toISOString()), 6000],
])("rate-limit: %j is waited for", async ([headers, ms]) => {
  const onWait = vi.fn();
  expect(await retryThrough(fails(429, { headers }), 1, { onWait })).toEqual({ result: "ok", times: [0, ms] });
  expect(onWait.mock.calls).toMatchObject([[{ code: "rate_limited", attempt: 1, retry_at: 1e12 + ms }]]);
});

test.for([
  [fails(429, { headers: { "retry-after": "86400" } }), new Date(1e12 + 86_400_000).toString()],
  [fails(429, { headers: limit("-requests", "0", "24h0m0s") }), new Date(1e12 + 86_400_000).toString()],
  [fails(401), "refused the API key"],
])("rate-limit: a day's wait or a bad key pauses at once, with the reason (%#)", async ([reply, reason]) => {
  const { result, times } = await retryThrough(reply, Infinity);
  expect(times).toEqual([0]);
  expect(result.message).toContain(reason);
  expect(pauses(result.code)).toBe(true);
});

test("the first retry is soon, and a 12-minute outage is outlasted by seconds", async () => {
  const { result, times } = await retryThrough(fails(503, { headers: { "retry-after": "soon" } }), 720_000);
  expect(result).toBe("ok");
  expect(times[1]).toBeLessThanOrEqual(250);
  expect(times.at(-1)).toBeLessThanOrEqual(730_000);
});

test.for([
  fails(503, { headers: limit("-requests", "0", "24h") }),
  fails(429, { headers: limit("-requests", "0", "soon") }),
])("a reset that is beside the point or unreadable delays nothing (%#)", async (reply) => {
  expect((await retryThrough(reply, 1)).times[1]).toBeLessThanOrEqual(250);
});

test("time asleep does not count", async () => {
  const night = 8 * 3_600_000;
  const onWait = ({ attempt }) => attempt === 2 && vi.setSystemTime(Date.now() + night);
  expect((await retryThrough(fails(503), night + 600_000, { onWait })).result).toBe("ok");
});

test("an outage that never ends pauses the turn", async () => {
  const { result, times } = await retryThrough(fails(503), Infinity);
  expect(pauses(result.code)).toBe(true);
  expect(Math.floor(times.at(-1) / 60_000)).toBe(15);
});

test("an empty reply gets three more tries, and then fails the turn", async () => {
  const { result, times } = await retryThrough(says(""), Infinity);
  expect(times).toHaveLength(4);
  expect(pauses(result.code)).toBe(false);
});

test("an abort ends the wait with its reason", async () => {
  const stop = new AbortController();
  const onWait = () => setTimeout(() => stop.abort("stopped"), 1);
  expect(await retryThrough(fails(503), 1, { onWait, signal: stop.signal })).toEqual({ result: "stopped", times: [0] });
});
