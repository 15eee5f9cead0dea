import type { ReactNode } from "react";
import { lineOf } from "../../protocol/ids.ts";
import type { LedgerKind } from "../../protocol/methods/ledgers.ts";
import { Empty } from "../kit/Empty.tsx";
import { Problem } from "../kit/Problem.tsx";
import { useEngineQuery } from "../query/hooks.ts";
import { Inspector } from "./Inspector.tsx";
import { idOfLine, useViewer } from "./place.ts";
import { Rows } from "./Rows.tsx";
import { text } from "./strings.ts";

type LogProps = { ledger: LedgerKind; id?: string; onSelect(id?: string): void };

/** One ledger's lines, and beside them the chosen one. */
export function Log({ ledger, id, onSelect }: LogProps): ReactNode {
  const { session, thread } = useViewer();
  const { data: end, failure } = useEngineQuery("ledger/page", { session, thread, ledger, limit: 1 });
  if (failure) return <Problem failure={failure} />;
  if (!end) return null;
  if (end.total === 0) return <Empty>{text.empty}</Empty>;

  const { total } = end;
  const line = id ? lineOf(id) : undefined;
  const choose = (next?: number): void => onSelect(next === undefined ? undefined : idOfLine(ledger, next));

  return (
    <div className={`ledger-log ledger-log-${ledger}`}>
      <Rows ledger={ledger} total={total} chosen={line} onChoose={choose} />
      {line !== undefined && <Inspector ledger={ledger} line={line} total={total} onChoose={choose} />}
    </div>
  );
}
