import type { FailureReport } from "./failure.ts";

/** Tokens. `cached` (read from the cache) and `written` (to it) are parts of `input`. `estimated` marks figures that the service did not report. */
export type Usage = { input: number; cached: number; written?: number; output: number; estimated?: true };

/** Why a request is being tried again, and when. */
export type Wait = FailureReport & { attempt: number; retry_at: number };

export const NO_USAGE: Usage = { input: 0, cached: 0, output: 0 };

export function addUsage(a: Usage, b: Usage): Usage {
  const written = (a.written ?? 0) + (b.written ?? 0);
  const sum = {
    input: a.input + b.input,
    cached: a.cached + b.cached,
    output: a.output + b.output,
    ...(written > 0 && { written }),
  };
  return a.estimated || b.estimated ? { ...sum, estimated: true } : sum;
}
