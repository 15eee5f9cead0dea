import type { FailureReport } from "./failure.ts";

/** Tokens. `cached` is part of `input`. `estimated` marks figures that the service did not report. */
export type Usage = { input: number; cached: number; output: number; estimated?: true };

/** Why a request is being tried again, and when. */
export type Wait = FailureReport & { attempt: number; retry_at: number };
