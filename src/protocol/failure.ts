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
  | "bad_model"
  | "rate_limited"
  | "network"
  | "certificate"
  | "overflow"
  | "cut_off"
  | "reasoning_required"
  | "content_filter"
  | "provider"
  | "stopped"
  // A fault of ours
  | "internal";

/** An expected failure. Its message names the cause and says what to do next, to the model or to the person. */
export class Failure extends Error {
  readonly code: FailureCode;

  constructor(code: FailureCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** A failure as it is stored and sent. */
export type FailureReport = { code: FailureCode; message: string };

const DISK_FAULTS: Record<string, string> = {
  ENOSPC: "The disk is full",
  EDQUOT: "The disk quota is used up",
  EFBIG: "The file has reached the size limit of this system",
  EROFS: "The disk is read-only",
  EACCES: "Permission is denied",
  EPERM: "Permission is denied",
  EIO: "The disk reported an error",
};

export function reportOf(error: unknown): FailureReport {
  if (error instanceof Failure) return { code: error.code, message: error.message };
  const message = error instanceof Error ? error.message : String(error);
  const fault = DISK_FAULTS[systemCode(error) ?? ""];
  return fault ? { code: "disk", message: `${fault} (${message}).` } : { code: "internal", message };
}

/** The operating system's name for an error, such as `ENOENT`. */
export function systemCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | undefined)?.code;
  return typeof code === "string" ? code : undefined;
}
