import * as z from "zod";

/** `plan` only investigates, `ask` asks before a turn's first change, and `auto` asks only about what matters. */
export const MODES = ["plan", "ask", "auto"] as const;

export type Mode = (typeof MODES)[number];

export function modeOf(session: { mode?: Mode }): Mode {
  return session.mode ?? "ask";
}

/** A command that starts with `words`, or a folder that counts as part of the workspace. An MCP tool is one word. */
export const ruleSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("command"), words: z.array(z.string()).min(1) }),
  z.object({ kind: z.literal("folder"), path: z.string().min(1) }),
]);

export type Rule = z.infer<typeof ruleSchema>;

/** Why a call is more than a read. `subject` is the path, program or address concerned. */
export type Reason = { code: ReasonCode; subject?: string };

/**
 * What is done to a path. `list` reveals names only. `mention` hands it to a program that is not understood. `alter`
 * changes it but keeps its bytes, as a move or `chmod` does. `write` may destroy them.
 */
export type Access = "list" | "read" | "mention" | "alter" | "write";

/** One thing that a call does. */
export type Effect = ({ class: "read" } | { class: "write" | "blocked"; reason: Reason }) & {
  /** With links resolved. */
  path?: string;
  access?: Access;
  /** The program and arguments that cause it. Empty if only running the command would tell them. */
  command?: string[];
  /** The argument that makes it irreversible. A rule admits it only by naming this. */
  decisive?: string;
  /** A search that prints this much passes through a secret file, whose values must be masked. */
  masked?: "lines" | "names";
  /** The write puts a new file in place of whatever was there, as `>` does. */
  replaces?: true;
  /** The path is one of the session's own temporary files. */
  temporary?: true;
};

/** `change` is what "Allow this turn" covers. `reach` goes beyond the workspace, and `irreversible` beyond undo. */
export type Risk = "change" | "reach" | "irreversible";

/** Each sentence completes "This call ...". */
const REASONS = {
  changes_file: ["change", "changes {}"],
  worker_writes: ["change", "starts a worker that writes under {}"],
  runs_program: ["change", "runs {}, which may change things"],
  not_understood: ["change", "uses {}, which cannot be shown to only read"],
  mcp_tool: ["change", "runs the MCP tool {}, which may change things"],
  composed_address: ["change", "fetches an address at {} that came from neither the user, a search nor a page"],
  host_asks: ["change", "is one that the attached host asks about. {}"],
  secret_file: ["reach", "reaches {}, which may hold secrets"],
  outside_workspace: ["reach", "names {}, which is outside the workspace"],
  leaves_sandbox: ["reach", "runs outside the sandbox"],
  private_address: ["reach", "reaches {}, which is on this computer or a private network"],
  lasting_instruction: ["reach", "adds an instruction to {}, which every workspace follows"],
  sends_secret: ["reach", "would send a secret out in {}"],
  pushes: ["irreversible", "pushes to a remote ({}), which cannot be taken back"],
  force_push: ["irreversible", "overwrites or deletes history on a remote"],
  publishes: ["irreversible", "publishes ({}), which cannot be taken back"],
  deploys: ["irreversible", "deploys or changes another system ({}), which cannot be taken back"],
  discards: ["irreversible", "discards data that undo does not save ({})"],
  ends_processes: ["irreversible", "ends processes by name ({}), perhaps the user's own"],
  unsaved: ["irreversible", "overwrites or removes {}, which cannot be saved first"],
  protected_folder: ["irreversible", "changes or removes {}, which undo cannot restore"],
  unclear_delete: ["irreversible", "deletes {} recursively, and what that covers is unclear"],
  too_complex: ["irreversible", "is too large or too deeply nested to be checked"],
  own_records: ["irreversible", "writes to {}, which is among Longhaul's own records"],
  harms_system: ["irreversible", "would wipe a disk or a home folder, or stop the computer ({})"],
} satisfies Record<string, [Risk, string]>;

export type ReasonCode = keyof typeof REASONS;

export function riskOf({ code }: Reason): Risk {
  return REASONS[code][0];
}

/** Whether it asks even in `auto` mode or an allowed turn. */
export function alwaysAsks(reason: Reason): boolean {
  return riskOf(reason) !== "change";
}

/** Completes the sentence "This call ...". */
export function describeReason(reason: Reason): string {
  return REASONS[reason.code][1].replace("{}", () => reason.subject ?? "");
}

/** A rule as a person would type it. */
export function ruleText(rule: Rule): string {
  if (rule.kind === "folder") return rule.path;
  const quote = (word: string): string => (word.includes("'") ? `"${word}"` : `'${word}'`);
  return rule.words.map((word) => (/^[^\s"';&|<>$`()*]+$/.test(word) ? word : quote(word))).join(" ");
}
