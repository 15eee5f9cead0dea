/** Why the gate decided as it did. `subject` is the path, program or address concerned. */
export type Reason = { code: ReasonCode; subject?: string };

export type Verdict = { class: "read" } | { class: "write" | "blocked"; reason: Reason };

const REASONS = {
  changes_file: "changes {}",
  runs_program: "runs {}, which may change things",
  secret_file: "names the secret file {}",
  outside_workspace: "names {}, which is outside the workspace",
};

export type ReasonCode = keyof typeof REASONS;

const ALWAYS_ASKS: ReadonlySet<ReasonCode> = new Set(["secret_file", "outside_workspace"]);

/** Whether "Allow this turn" leaves this reason uncovered, because what follows cannot be undone. */
export function alwaysAsks(reason: Reason): boolean {
  return ALWAYS_ASKS.has(reason.code);
}

/** Completes the sentence "This call ...". */
export function describeReason(reason: Reason): string {
  return REASONS[reason.code].replace("{}", () => reason.subject ?? "");
}
