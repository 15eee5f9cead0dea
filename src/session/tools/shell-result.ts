import { describeRefusal } from "../../policy/index.ts";
import type { Outcome } from "../shell/shell.ts";
import type { ToolResult } from "./tool.ts";

const ASKED_FOR_INPUT =
  /\bEOF|end of (file|input)|\bstdin\b|\btty\b|\bterminal\b|\beditor\b|non-?interactive|password|\[y\/n\]|\(y\/n\)/i;
const READS_INPUT = /\b(read|Read-Host)\s/i;
/** A program with no operand may have read its input, whereas `mkdir out` is silent because it worked. */
const NO_OPERAND = /(^|[;&\n])\s*[\w./-]+(\s+-\S*)*\s*($|[;&>\n])/;
const NAMES_INPUT = /stdin|\binput\b|\bread\b/i;
const QUOTED = /'[^']*'|"[^"]*"/g;
const NO_INPUT = "No input is available to commands: give answers as arguments, in a file or through a pipe.";

const REFUSED_WRITE =
  /read-only file system|\bEROFS\b|resource busy|\bEBUSY\b|could not write config file|unable to create temporary object/i;
const REFUSED_ACCESS = /operation not permitted|permission denied|host key verification|docker daemon|connect to bus/i;
const SANDBOX_LIMITS =
  "Commands can write only to the workspace and added folders (not git hooks or git config), temporary folders and package " +
  "caches, and cannot reach credentials or host services. If the task needs more, call again with " +
  "leave_sandbox: true, which asks the user.";
/** `git branch -m` rewrites the config as its last step, even when nothing in it changes. */
const RENAMED_BRANCH = /branch is renamed, but update of config-file failed/i;
const RENAME_WORKED =
  "The branch is renamed: do not repeat that. Git's config is read-only in the sandbox, so an upstream setting, if " +
  "there was one, stays under the old name. Run whatever was to follow.";

/** A complaint comes last, and the patterns should not run over megabytes. */
const SEARCHED_CHARS = 8_000;

/** What the model reads about a command: its output, then how it ended and what to do about that. */
export function commandResult(outcome: Outcome, command = ""): ToolResult {
  const { text, dropped, ending } = outcome;
  const failed = ending !== 0 && ending !== "running" && ending !== "ended";
  const notes = [text === "" && "No output.", describeEnding(outcome), ...adviceOn(outcome, command, failed)].filter(
    Boolean,
  );
  const gap = text === "" || text.endsWith("\n") ? "" : "\n";
  return {
    text: notes.length > 0 ? `${text}${gap}[${notes.join(" ")}]` : text,
    failed,
    ...(dropped > 0 && { dropped }),
    detail: { kind: "command", exit_code: typeof ending === "number" ? ending : null, job: outcome.backgroundId },
  };
}

/** What to do about a command that wanted input, or that the sandbox held back. */
export function adviceOn(outcome: Outcome, command: string, failed: boolean): string[] {
  const { text, ending } = outcome;
  const end = text.slice(-SEARCHED_CHARS);
  // A program that reads its input meets the end at once, and most then leave without a word.
  const unquoted = command.replace(QUOTED, "''");
  const isGivenInput = unquoted.includes("<");
  const mayRead = !isGivenInput && (NAMES_INPUT.test(command) || NO_OPERAND.test(unquoted));
  const silent = text === "" && typeof ending === "number" && mayRead;
  const wantedInput = silent || (failed && (ASKED_FOR_INPUT.test(end) || READS_INPUT.test(command)));
  return [
    wantedInput && NO_INPUT,
    outcome.refused && describeRefusal(outcome.refused),
    outcome.sandboxed && describeSandbox(end, failed),
  ].flatMap((note) => note || []);
}

function describeEnding({ ending, backgroundId, text }: Outcome): string | undefined {
  const background = `background command ${backgroundId}. Read or stop it with shell_job.`;
  if (ending === "running") return `Running as ${background}`;
  if (ending === "stopped") return "Stopped, with everything that it started.";
  if (ending === "ended") return "What it left running has ended.";
  if (ending === "timeout") {
    return "Timed out, and was ended with everything that it started. Raise timeout_ms, or use background: true.";
  }
  if (backgroundId) return `Exit code ${ending}. What it started runs on as ${background}`;
  return ending === 0 && text !== "" ? undefined : `Exit code ${ending}.`;
}

function describeSandbox(output: string, failed: boolean): string | undefined {
  if (RENAMED_BRANCH.test(output)) return RENAME_WORKED;
  if (REFUSED_WRITE.test(output)) return `The sandbox refused a write. ${SANDBOX_LIMITS}`;
  return failed && REFUSED_ACCESS.test(output) ? `The sandbox may have refused this. ${SANDBOX_LIMITS}` : undefined;
}
