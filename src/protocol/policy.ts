/** Why the gate decided as it did. `subject` is the path, program or address concerned. */
export type Reason = { code: ReasonCode; subject?: string };

export type Effect = { class: "read" } | { class: "write" | "blocked"; reason: Reason };

const REASONS = {
  changes_file: "changes {}",
  worker_writes: "starts a worker that writes under {}",
  runs_program: "runs {}, which may change things",
  not_understood: "uses {}, which cannot be shown to only read",
  secret_file: "reaches {}, which may hold secrets",
  outside_workspace: "names {}, which is outside the workspace",
  force_push: "overwrites or deletes history on a remote",
  protected_folder: "changes or removes {}, which undo cannot restore",
  unclear_delete: "deletes {} recursively, and what that covers is unclear",
  too_complex: "is too large or too deeply nested to be checked",
  leaves_sandbox: "runs outside the sandbox",
  own_records: "writes to {}, which is among Longhaul's own records",
  harms_system: "would wipe a disk or a home folder, or stop the computer ({})",
  composed_address: "fetches an address at {} that came from neither the user, a search nor a page",
  private_address: "reaches {}, which is on this computer or a private network",
  sends_secret: "would send a secret out in {}",
  host_asks: "is one that the attached host asks about. {}",
  mcp_tool: "runs the MCP tool {}, which may change things",
  lasting_instruction: "adds an instruction to {}, which every workspace follows",
};

export type ReasonCode = keyof typeof REASONS;

const ALWAYS_ASKS: ReadonlySet<ReasonCode> = new Set([
  "secret_file",
  "outside_workspace",
  "force_push",
  "protected_folder",
  "unclear_delete",
  "leaves_sandbox",
  "too_complex",
  "private_address",
  "lasting_instruction",
]);

/** Whether "Allow this turn" leaves this reason uncovered, because what follows cannot be undone. */
export function alwaysAsks(reason: Reason): boolean {
  return ALWAYS_ASKS.has(reason.code);
}

/** Completes the sentence "This call ...". */
export function describeReason(reason: Reason): string {
  return REASONS[reason.code].replace("{}", () => reason.subject ?? "");
}
