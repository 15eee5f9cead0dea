import { type ReactNode, useState } from "react";
import type { UndoReport } from "../../protocol/changes.ts";
import { reportSentence } from "../i18n/codes.ts";
import { formatCount } from "../i18n/format.ts";
import { Literal } from "../kit/Literal.tsx";
import { pathOf } from "./ChangeMark.tsx";
import { conflictCauses, gapCauses, text, undoActions } from "./strings.ts";
import "./undo.css";

const ROWS_AT_FIRST = 8;
const ROWS_AT_ONCE = 500;

type Row = { path: string; note: string };

/** What an undo would do, or has done. Whatever needs the person comes first. */
export function Report({ report, heading }: { report: UndoReport; heading: string }): ReactNode {
  const conflicts = report.conflicts.map(({ path, why, message }) => ({
    path,
    note: message ? `${conflictCauses[why]} (${reportSentence(message)})` : conflictCauses[why],
  }));
  const restored = report.restored.map((each) => ({ path: pathOf(each), note: undoActions[each.change] }));
  return (
    <div className="undo-report">
      {report.lost_turns && <p className="tone-needs-you">{text.lost(report.lost_turns)}</p>}
      <Group heading={text.conflicts} tone="tone-needs-you" rows={conflicts} />
      <Group heading={heading} rows={restored} />
      {restored.length + conflicts.length === 0 && <p>{text.nothing}</p>}
      <Group heading={text.gaps} rows={report.gaps.map(({ path, why }) => ({ path, note: gapCauses[why] }))} />
    </div>
  );
}

function Group({ heading, tone, rows }: { heading: string; tone?: string; rows: Row[] }): ReactNode {
  const [shown, setShown] = useState(ROWS_AT_FIRST);
  if (rows.length === 0) return null;
  return (
    <section aria-label={heading}>
      <h3 className={tone}>
        {heading} <span className="meta">{formatCount(rows.length)}</span>
      </h3>
      <ul>
        {rows.slice(0, shown).map(({ path, note }) => (
          <li key={path}>
            <code>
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
