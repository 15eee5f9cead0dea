import { ChevronDown, ChevronUp, X } from "lucide-react";
import type { ReactNode } from "react";
import type { LedgerKind } from "../../protocol/index.ts";
import { lineOf } from "../../protocol/index.ts";
import { formatDateTime } from "../i18n/format.ts";
import { IconButton } from "../kit/Button.tsx";
import { Problem } from "../kit/Problem.tsx";
import { useEngineQuery } from "../query/hooks.ts";
import { idOfLine, useViewer } from "./place.ts";
import { RecordView } from "./RecordView.tsx";
import { RequestView } from "./request/RequestView.tsx";
import { text } from "./strings.ts";
import { summaryOf } from "./summary.ts";
import "./inspector.css";

type InspectorProps = { ledger: LedgerKind; line: number; total: number; onChoose(line?: number): void };

export function Inspector({ ledger, line, total, onChoose }: InspectorProps): ReactNode {
  const { session, thread } = useViewer();
  const id = idOfLine(ledger, line);
  const { data, failure, input } = useEngineQuery("ledger/record", { session, thread, id });
  const shownId = input?.id ?? id;
  const record = data?.record;
  const unreadable = failure?.code === "not_found" || failure?.code === "bad_ledger";
  const why = line > total ? text.missing : text.damaged;

  return (
    <section className="ledger-inspector" aria-label={text.inspector}>
      <header>
        <h2>
          {record && summaryOf(record).kind} {shownId}
        </h2>
        <time className="meta truncate spacer">{record && formatDateTime(record.at)}</time>
        <IconButton icon={ChevronUp} label={text.previous} disabled={line <= 1} onClick={() => onChoose(line - 1)} />
        <IconButton icon={ChevronDown} label={text.next} disabled={line >= total} onClick={() => onChoose(line + 1)} />
        <IconButton icon={X} label={text.closeInspector} onClick={() => onChoose()} />
      </header>
      <div key={shownId} className="ledger-detail">
        {unreadable && <Problem failure={{ code: "bad_ledger", message: why(lineOf(shownId), `${ledger}.jsonl`) }} />}
        {failure && !unreadable && <Problem failure={failure} />}
        {record && (ledger === "context" ? <RequestView id={record.id} /> : <RecordView record={record} />)}
      </div>
    </section>
  );
}
