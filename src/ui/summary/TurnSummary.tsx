import {
  Circle,
  CircleAlert,
  CircleHelp,
  CircleX,
  GitBranch,
  type LucideIcon,
  Redo2,
  ShieldOff,
  Undo2,
} from "lucide-react";
import { type ReactNode, useState } from "react";
import type { ClosingSummary, Done, FailedCommand, OpenItem } from "../../protocol/index.ts";
import { showChanges } from "../app/navigation.ts";
import { ChangeMark } from "../changes/ChangeMark.tsx";
import { renamedPath, repositorySentence, rowOfChange } from "../changes/Report.tsx";
import { text as changes, conflictCauses, gapCauses } from "../changes/strings.ts";
import { undoing } from "../changes/undoing.ts";
import { formatCost, formatDateTime } from "../i18n/format.ts";
import { Button } from "../kit/Button.tsx";
import { Literal } from "../kit/Literal.tsx";
import { Problem } from "../kit/Problem.tsx";
import { useEngineQuery } from "../query/hooks.ts";
import { text } from "./strings.ts";
import "./summary.css";

const ROWS_AT_FIRST = 5;

type TurnProps = { session: string; done: Done };
type Row = { what: string; note?: string };

export function Tally({ session, done }: TurnProps): ReactNode {
  const { data: closing } = useEngineQuery("summary/turn", { session, done: done.id });
  return (
    <span className="meta" title={formatDateTime(done.at)}>
      {tallyOf(closing ?? done, closing?.cost)}
    </span>
  );
}

/** What the records say of a turn. One that left nothing to report shows nothing. */
export function TurnSummary({ session, done }: TurnProps): ReactNode {
  const { data: closing, failure } = useEngineQuery("summary/turn", { session, done: done.id });
  if (!closing) return failure && <Problem failure={failure} />;
  const failed = closing.failed_commands.map((run) => ({ what: run.command, note: endingOf(run) }));
  const tasks = closing.open_tasks.map((task) => ({ what: task.text }));
  const needs = closing.needs.flatMap(rowOfNeed);
  // That `node_modules` is not saved is worth saying before a turn and before an undo, not after every turn.
  const gaps = closing.gaps
    .filter(({ why }) => why === "outside" || why === "crowded")
    .map(({ path, why }) => ({ what: path, note: gapCauses[why] }));
  const repository = closing.repository?.map((change) => ({ what: repositorySentence(change) })) ?? [];
  const hasFiles = closing.file_count > 0 || closing.undo !== undefined;
  if (!hasFiles && !closing.false_claim && [failed, tasks, needs, gaps].flat().length === 0) return null;
  return (
    <section className="summary" aria-label={text.summary}>
      <FalseClaim closing={closing} />
      <Group heading={text.needs} icon={CircleHelp} tone="tone-needs-you" rows={needs} />
      <Group heading={text.failed(failed.length)} icon={CircleX} tone="tone-failed" rows={failed} mono />
      <Group heading={text.tasks(tasks.length)} icon={Circle} rows={tasks} />
      {hasFiles && <Files session={session} closing={closing} />}
      <Group heading={changes.repository} icon={GitBranch} rows={repository} />
      <Left undo={closing.undo} />
      <Group heading={changes.gaps} icon={ShieldOff} rows={gaps} mono />
    </section>
  );
}

export function FalseClaim({ closing: { false_claim } }: { closing: ClosingSummary }): ReactNode {
  if (!false_claim) return null;
  return (
    <p className="summary-flag tone-failed">
      <CircleAlert />
      {false_claim.run.unseen ? text.unseenClaim : text.falseClaim}
    </p>
  );
}

type GroupProps = { heading: string; icon: LucideIcon; tone?: string; rows: Row[]; mono?: boolean };

function Group({ heading, icon: Icon, tone = "summary-plain", rows, mono }: GroupProps): ReactNode {
  const [whole, setWhole] = useState(false);
  if (rows.length === 0) return null;
  const shown = whole ? rows : rows.slice(0, ROWS_AT_FIRST);
  return (
    <div>
      <h3>{heading}</h3>
      {shown.map(({ what, note }, index) => (
        <p key={index} className="summary-row" title={what}>
          <Icon className={tone} />
          <span className={mono ? "mono truncate spacer" : "truncate spacer"}>
            <Literal>{what}</Literal>
          </span>
          <span className="meta">{note}</span>
        </p>
      ))}
      {shown.length < rows.length && <More count={rows.length - shown.length} onClick={() => setWhole(true)} />}
    </div>
  );
}

function More({ count, onClick }: { count: number; onClick?(): void }): ReactNode {
  return (
    <button type="button" className="summary-row summary-more meta" disabled={!onClick} onClick={onClick}>
      {changes.more(count)}
    </button>
  );
}

function Files({ session, closing }: { session: string; closing: ClosingSummary }): ReactNode {
  const { files, file_count, repository, undo } = closing;
  const review = undo && ((path?: string): void => showChanges({ turn: undo.turn_id, path }));
  return (
    <div>
      <div className="summary-head">
        <h3>{file_count > 0 ? text.files(file_count) : repository ? text.noFiles : text.folders}</h3>
        <span className="meta spacer">{undo?.left ? changes.partly : undo?.undone_by && text.undone}</span>
        {review && (
          <Button variant="quiet" onClick={() => review()}>
            {text.review}
          </Button>
        )}
        {undo && <UndoButton session={session} undo={undo} />}
      </div>
      {files.map((file) => (
        <button
          key={file.path}
          type="button"
          className="summary-row"
          disabled={!review}
          onClick={() => review?.(file.path)}
        >
          <ChangeMark {...file} />
          <span className="mono truncate spacer">
            <Literal>{renamedPath(file)}</Literal>
          </span>
          {file.lost && <span className="meta tone-failed">{conflictCauses.lost}</span>}
          {file.doubt && <span className="meta tone-needs-you">{conflictCauses[file.doubt]}</span>}
          <span className="meta" aria-hidden>
            {rowOfChange(file).note}
          </span>
        </button>
      ))}
      {file_count > files.length && <More count={file_count - files.length} onClick={review && (() => review())} />}
    </div>
  );
}

function Left({ undo }: Pick<ClosingSummary, "undo">): ReactNode {
  const rows = undo?.left?.map((what) => ({ what })) ?? [];
  return <Group heading={text.left(undo?.left_count ?? 0)} icon={CircleAlert} tone="tone-needs-you" rows={rows} mono />;
}

function UndoButton({ session, undo }: { session: string; undo: NonNullable<ClosingSummary["undo"]> }): ReactNode {
  const { turn_id, undone_by } = undo;
  const kind = undone_by ? "undoUndo" : "undoTurn";
  return (
    <Button
      variant="quiet"
      icon={undone_by ? Redo2 : Undo2}
      onClick={() => undoing.set({ kind, session, turn_id: undone_by ?? turn_id })}
    >
      {undone_by ? changes.undoUndo : undo.left ? changes.finish : text.undo}
    </Button>
  );
}

function endingOf({ exit_code }: FailedCommand): string {
  if (exit_code === null) return text.unfinished;
  return exit_code === 0 ? text.reportedFailures : text.exit(exit_code);
}

/** Why a turn is unfinished is said just below, beside Continue. */
function rowOfNeed(need: OpenItem): Row[] {
  if (need.kind === "unfinished") return [];
  return [{ what: need.kind === "approval" ? need.target : need.question, note: text[need.kind] }];
}

export function tallyOf(
  { ms, usage }: Pick<ClosingSummary, "ms" | "usage">,
  cost: ClosingSummary["cost"] = null,
): string {
  const tally = text.tally(ms, usage.input + usage.output);
  return cost ? `${tally} · ${formatCost(cost)}` : tally;
}
