import { english, type Text, type TextKey, t, type Worded, worded, wordingOf } from "./text.ts";

/** Code branches on these and the window translates them. */
export type FailureCode =
  // The person's setup
  | "bad_config"
  | "no_model"
  | "not_found"
  | "session_busy"
  | "session_foreign"
  | "bad_ledger"
  | "disk"
  // A tool call or a method
  | "bad_input"
  | "refused"
  | "too_large"
  | "stale_file"
  | "encoding"
  | "timeout"
  | "unavailable"
  // The model's service
  | "bad_key"
  | "quota"
  | "max_cost"
  | "bad_model"
  | "rate_limited"
  | "network"
  | "certificate"
  | "overflow"
  | "cut_off"
  | "reasoning_required"
  | "reasoning_void"
  | "content_filter"
  | "provider"
  | "stopped"
  // A fault of ours
  | "internal";

/**
 * An expected failure. Its message names the cause and says what to do next, to the model or to the person. One that the
 * window can show is made from a text of the catalogue; one that only a model or a terminal reads, from a string.
 */
export class Failure extends Error {
  readonly code: FailureCode;
  readonly i18n?: Text;

  constructor(code: FailureCode, text: Text, options?: ErrorOptions) {
    super(english(text), options);
    this.code = code;
    if (typeof text !== "string") this.i18n = text;
  }
}

/** A failure as it is stored and sent. */
export type FailureReport = { code: FailureCode } & Worded;

const DISK_FAULTS: Record<string, Extract<TextKey, `disk.${string}`>> = {
  ENOSPC: "disk.full",
  EDQUOT: "disk.quota",
  EFBIG: "disk.file_too_large",
  EROFS: "disk.read_only",
  EACCES: "disk.denied",
  EPERM: "disk.denied",
  EIO: "disk.error",
};

export function reportOf(error: unknown): FailureReport {
  if (error instanceof Failure)
    return { code: error.code, message: error.message, ...(error.i18n && { i18n: error.i18n }) };
  const words = error instanceof Error ? error.message : String(error);
  const fault = DISK_FAULTS[systemCode(error) ?? ""];
  return fault ? { code: "disk", ...worded(t(fault, { words })) } : { code: "internal", message: words };
}

/** What went wrong, for another text to quote. */
export function causeOf(error: unknown): Text {
  return wordingOf(reportOf(error));
}

/** The operating system's name for an error, such as `ENOENT`. */
export function systemCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | undefined)?.code;
  return typeof code === "string" ? code : undefined;
}
