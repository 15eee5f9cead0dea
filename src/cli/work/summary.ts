import type { FailedCommand, FileChange, OpenItem, SessionEvent, Summary, TurnChanges } from "../../protocol/index.ts";
import { describeReason, GAP_CAUSES, isOpen } from "../../protocol/index.ts";
import type { Session } from "../../session/index.ts";
import { createSummarizer } from "../../session/index.ts";
import { oneLine, plural, styled } from "../terminal.ts";
import { describeRepositoryChange } from "./repository.ts";

const MOST_ROWS = 10;
const WIDTH = 110;
const MARKS = { added: "A", edited: "M", deleted: "D" };

/** The lines that go above a turn's totals and the reason it ended. Empty if there is nothing to say. */
export function describeSummary(summary: Summary, undo = "longhaul undo"): string {
  const { failed_commands, open_tasks, needs, false_claim } = summary;
  const files = summary.files.filter(({ kind, lost }) => kind !== "folder" && !lost);
  const lostFiles = summary.files.filter(({ lost }) => lost);
  const fileRows = files.filter(({ doubt }) => doubt !== "meanwhile").map(describeFile);
  const meanwhileRows = files.filter(({ doubt }) => doubt === "meanwhile").map(describeFile);
  // That `node_modules` is not saved is worth saying before a turn and before an undo, not after every turn.
  const gaps = summary.gaps.filter(({ why }) => why === "outside" || why === "large" || why === "crowded");
  const gapRows = gaps
    .filter((gap) => !lostFiles.some(({ path }) => path === gap.path))
    .map(({ path, why }) => `${path} (${GAP_CAUSES[why]})`);
  const taskRows = open_tasks.map(({ id, text }) => `${id}. ${text}`);

  return [
    ...section(`${plural(fileRows.length, "file")} changed (${undo} takes this back)`, fileRows),
    ...section("Lost (no copy was saved, so undo cannot bring these back)", lostFiles.map(describeFile)),
    ...section("Changed while it ran (undo keeps these unless you choose them)", meanwhileRows),
    ...section("In the repository", summary.repository?.map(describeRepositoryChange) ?? []),
    ...section("Undo cannot restore", gapRows),
    ...section(`${plural(failed_commands.length, "command")} failed`, failed_commands.map(describeRun)),
    ...section(`${plural(open_tasks.length, "task")} still open`, taskRows),
    ...section("Needs you", needs.flatMap(describeNeed)),
    ...(false_claim ? [warnOf(false_claim.run)] : []),
  ].join("\n");
}

function describeFile({ change, path, doubt, renamed_from }: FileChange): string {
  const what = renamed_from ? `R ${renamed_from} -> ${path}` : `${MARKS[change]} ${path}`;
  return doubt && doubt !== "meanwhile" ? `${what} (author unclear)` : what;
}

function section(heading: string, rows: string[]): string[] {
  if (rows.length === 0) return [];
  const more = rows.length > MOST_ROWS ? [`and ${rows.length - MOST_ROWS} more`] : [];
  return [styled("bold", heading), ...[...rows.slice(0, MOST_ROWS), ...more].map((row) => `  ${oneLine(row, WIDTH)}`)];
}

function describeRun({ command, exit_code }: FailedCommand): string {
  const ending = exit_code === null ? "did not finish" : exit_code === 0 ? "reported failures" : `exit ${exit_code}`;
  return `${oneLine(command, WIDTH - 25)} (${ending})`;
}

function describeNeed(need: OpenItem): string[] {
  if (need.kind === "question") return [`Answer: ${need.question}`];
  return need.kind === "approval" ? [`Approve: ${oneLine(need.target, 50)} (it ${describeReason(need.reason)})`] : [];
}

function warnOf(run: FailedCommand): string {
  const truth = run.unseen
    ? `it never saw their last run end: ${oneLine(run.command, WIDTH)}`
    : `their last run failed: ${describeRun(run)}`;
  return styled(["bold", "red"], `The model says that the tests pass, but ${truth}`);
}

/** Collects a run's records, for its closing summary. */
export function createSummaryCollector(): { watch(event: SessionEvent): void; summary(session: Session): Summary } {
  const summarizer = createSummarizer();
  const changes: TurnChanges[] = [];
  return {
    watch(event) {
      if (event.type === "message") summarizer.add(event.message);
      if (event.type === "trace") summarizer.add(event.trace);
      if (event.type === "changes") changes.push(event.changes);
    },
    summary(session) {
      const openTasks = session
        .tasks()
        .filter(isOpen)
        .map(({ id, text }) => ({ id: String(id), text }));
      return summarizer.summary({ folder: session.folder, changes, openTasks });
    },
  };
}
