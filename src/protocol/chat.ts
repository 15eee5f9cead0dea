import type { FailureCode } from "./failure.ts";

/** Tokens. `cached` is part of `input`. `estimated` marks figures that the service did not report. */
export type Usage = { input: number; cached: number; output: number; estimated?: true };

/** Why a request is being tried again, and when. */
export type Wait = { code: FailureCode; message: string; attempt: number; retry_at: number };
