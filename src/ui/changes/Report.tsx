import { type ReactNode, useState } from "react";
import type { PathChange, RepositoryChange, RepositoryReport, UndoReport } from "../../protocol/index.ts";
import { localized } from "../i18n/codes.ts";
import { formatCount } from "../i18n/format.ts";
import { Literal } from "../kit/Literal.tsx";
import { pathOf } from "./ChangeMark.tsx";
import {
  changeNames,
  conflictCauses,
  gapCauses,
  repositoryCauses,
  repositoryText,
  text,
  undoActions,
  undoResults,
} from "./strings.ts";
import "./undo.css";

const ROWS_AT_FIRST = 8;
const ROWS_AT_ONCE = 500;

type Row = { path: string; note: ReactNode };

/** `children` come in place of the list of what changed while a command ran, where that can still be chosen. */
type ReportProps = { report: UndoReport; done?: boolean; children?: ReactNode };

/** What an undo would do, or has done. Whatever needs the person comes first. */
export function Report({ report, done, children }: ReportProps): ReactNode {
  const heading = done ? text.restored : text.toRestore;
  const actions = done ? undoResults : undoActions;
  const { repository, meanwhile = [] } = report;
  const lost = report.conflicts
    .filter(({ why }) => why === "lost")
    .map(({ path }) => ({ path, note: conflictCauses.unsaved }));
  const conflicts = report.conflicts
    .filter(({ why }) => why !== "lost")
    .map(({ path, why, message, i18n }) => ({
      path,
      note: message ? `${conflictCauses[why]} (${localized({ message, i18n })})` : conflictCauses[why],
    }));
  const restored = report.restored.map((each) => ({
    path: renamedPath(each),
    note: actions[each.renamed_from ? "renamed" : each.change],
  }));
  return (
    <div className="undo-report">
      {report.lost_turns && <p className="tone-needs-you">{text.lost(report.lost_turns)}</p>}
      <Group heading={text.lostFiles} tone="tone-failed" rows={lost} />
      <Group heading={text.conflicts} tone="tone-needs-you" rows={conflicts} />
      {children ?? <Group heading={text.meanwhileKept} tone="tone-needs-you" rows={meanwhile.map(rowOfChange)} />}
      <Group heading={heading} rows={restored} />
      {repository && <Repository report={repository} heading={heading} />}
      {restored.length + report.conflicts.length + meanwhile.length === 0 && !repository && <p>{text.nothing}</p>}
      <Group heading={text.gaps} rows={report.gaps.map(({ path, why }) => ({ path, note: gapCauses[why] }))} />
    </div>
  );
}

export function rowOfChange(change: PathChange): Row {
  return { path: renamedPath(change), note: change.renamed_from ? text.renamed : changeNames[change.change] };
}

export function renamedPath(change: PathChange): string {
  return change.renamed_from ? `${change.renamed_from} → ${change.path}` : pathOf(change);
}

function Repository({ report, heading }: { report: RepositoryReport; heading: string }): ReactNode {
  const { changes, kept, message, i18n, commands, pushed } = report;
  return (
    <section aria-label={text.repository}>
      <h3 className={kept && "tone-needs-you"}>{text.repository}</h3>
      <ul>
        {changes.map((change) => (
          <li key={`${change.part} ${change.name}`}>
            <span>
              <Literal>{repositorySentence(change)}</Literal>
            </span>
            <span className="meta">{kept ? text.kept : heading}</span>
          </li>
        ))}
      </ul>
      {pushed && (
        <p>
          <Literal>{repositoryText.pushed(pushed.join(", "))}</Literal>
        </p>
      )}
      {kept && (
        <p>
          {repositoryCauses[kept]}
          {message && ` (${localized({ message, i18n })}) `}
          {text.byHand}
        </p>
      )}
      {commands && <pre className="mono">{commands.join("\n")}</pre>}
    </section>
  );
}

export function repositorySentence({ part, name = "", from, to }: RepositoryChange): string {
  if (part === "index") return repositoryText.index;
  if (part === "operation") return to ? repositoryText.opened(to) : repositoryText.ended(from);
  if (part === "tag") return repositoryText.tag(name, from, to);
  if (part !== "branch") return repositoryText[part](from, to);
  return from && to ? repositoryText.branch(name, from, to) : repositoryText[to ? "created" : "deleted"](name);
}

/** `mark` goes before a row's path. `children` go under the heading. */
type GroupProps = { heading: string; tone?: string; rows: (Row & { mark?: ReactNode })[]; children?: ReactNode };

export function Group({ heading, tone, rows, children }: GroupProps): ReactNode {
  const [shown, setShown] = useState(ROWS_AT_FIRST);
  if (rows.length === 0) return null;
  return (
    <section aria-label={heading}>
      <h3 className={tone}>
        {heading} <span className="meta">{formatCount(rows.length)}</span>
      </h3>
      {children}
      <ul>
        {rows.slice(0, shown).map(({ path, note, mark }, index) => (
          <li key={`${index} ${path}`}>
            {mark}
            <code className="spacer">
              <Literal>{path}</Literal>
            </code>
            <span className="meta">{note}</span>
          </li>
        ))}
      </ul>
      {rows.length > shown && (
        <button type="button" className="more-lines" onClick={() => setShown(shown + ROWS_AT_ONCE)}>
          {text.more(rows.length - shown)}
        </button>
      )}
    </section>
  );
}
