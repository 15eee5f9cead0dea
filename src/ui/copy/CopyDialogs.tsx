import { type ReactNode, useState } from "react";
import type { ApplyReport, SnapshotChange } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { attempt } from "../app/toasts.ts";
import { ChangeMark } from "../changes/ChangeMark.tsx";
import { localized } from "../i18n/codes.ts";
import { Button } from "../kit/Button.tsx";
import { Dialog } from "../kit/Dialog.tsx";
import { Diff } from "../kit/Diff.tsx";
import { Literal } from "../kit/Literal.tsx";
import { Problem } from "../kit/Problem.tsx";
import { useEngineQuery } from "../query/hooks.ts";
import { conflictNames, text } from "./strings.ts";
import "./copy.css";

const OPEN_AT_FIRST = 8;
const MOST_ROWS = 300;

type ReviewProps = { session: string; changes: SnapshotChange[]; onApply(): void; onClose(): void };

export function CopyReview({ session, changes, onApply, onClose }: ReviewProps): ReactNode {
  const files = changes.filter(({ ignored }) => !ignored);
  const ignored = changes.filter((change) => change.ignored);
  const actions = (
    <Button size="large" variant="primary" onClick={onApply}>
      {text.apply}
    </Button>
  );
  return (
    <Dialog title={text.name} size="large" actions={actions} onClose={onClose}>
      <div className="copy-files">
        {files.slice(0, MOST_ROWS).map((change, index) => (
          <File key={change.path} session={session} change={change} startsOpen={index < OPEN_AT_FIRST} />
        ))}
        {files.length > MOST_ROWS && <p className="meta">{text.more(files.length - MOST_ROWS)}</p>}
        {ignored.length > 0 && (
          <details>
            <summary className="meta">{text.ignored(ignored.length)}</summary>
            {ignored.slice(0, MOST_ROWS).map((change) => (
              <Row key={change.path} change={change} />
            ))}
          </details>
        )}
      </div>
    </Dialog>
  );
}

function Row({ change: { path, change, from, binary, added, removed } }: { change: SnapshotChange }): ReactNode {
  return (
    <span className="copy-row">
      <ChangeMark change={change === "renamed" ? "edited" : change} renamed_from={from} />
      <span className="spacer">
        <Literal>{from ? `${from} → ${path}` : path}</Literal>
      </span>
      {(binary || added + removed > 0) && (
        <span className="meta">{binary ? text.binary : `+${added} −${removed}`}</span>
      )}
    </span>
  );
}

function File({
  session,
  change,
  startsOpen,
}: {
  session: string;
  change: SnapshotChange;
  startsOpen: boolean;
}): ReactNode {
  const [isOpen, setOpen] = useState(startsOpen);
  const hasLines = change.added + change.removed > 0;
  const { data: diff, failure } = useEngineQuery(
    "copy/diff",
    isOpen && hasLines ? { session, path: change.path } : undefined,
  );
  if (!hasLines) return <Row change={change} />;
  return (
    <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <Row change={change} />
      </summary>
      {failure && <Problem failure={failure} />}
      {diff && <Diff diff={diff} path={change.path} />}
    </details>
  );
}

type Unapplied = Exclude<ApplyReport, { state: "applied" }>;

function withSides(lines: string): string {
  return lines.replace(/^(<{7}) .*/gm, `$1 ${text.folderSide}`).replace(/^(>{7}) .*/gm, `$1 ${text.copySide}`);
}

function rowsOf(report: Unapplied): { path: string; note?: string; lines?: string }[] {
  if (report.state === "unresolved") return report.paths.map((path) => ({ path }));
  if (report.state === "conflict")
    return report.conflicts.map(({ path, kind, text: lines }) => ({
      path,
      note: conflictNames[kind],
      lines: lines && withSides(lines),
    }));
  return report.left.map(({ path, message, i18n }) => ({ path, note: message && localized({ message, i18n }) }));
}

export function NotApplied({
  session,
  report,
  onClose,
}: {
  session: string;
  report: Unapplied;
  onClose(): void;
}): ReactNode {
  async function resolve(): Promise<void> {
    onClose();
    await api["copy/update"]({ session });
    await api["turn/send"]({ session, text: text.resolveOrder, key: crypto.randomUUID() });
  }
  const isUnfinished = report.state === "unfinished";
  const actions = (
    <>
      <Button size="large" onClick={onClose}>
        {text.close}
      </Button>
      {!isUnfinished && (
        <Button size="large" variant="primary" onClick={() => attempt(resolve())}>
          {text.resolve}
        </Button>
      )}
    </>
  );
  return (
    <Dialog
      title={isUnfinished ? text.partlyApplied : text.notApplied}
      size="medium"
      actions={actions}
      onClose={onClose}
    >
      <p>{text[report.state]}</p>
      {rowsOf(report)
        .slice(0, MOST_ROWS)
        .map(({ path, note, lines }) => (
          <div key={path} className="copy-conflict">
            <span className="copy-row">
              <span className="spacer">
                <Literal>{path}</Literal>
              </span>
              <span className="meta">{note}</span>
            </span>
            {lines && (
              <pre>
                <Literal>{lines}</Literal>
              </pre>
            )}
          </div>
        ))}
    </Dialog>
  );
}
