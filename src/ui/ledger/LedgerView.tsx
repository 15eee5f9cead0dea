import { History, Search } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";
import type { LedgerKind, OutputOf, SessionSummary } from "../../protocol/index.ts";
import { EXPLAIN_THREAD, lineOf } from "../../protocol/index.ts";
import { describeCommand, useCommand } from "../app/commands.ts";
import type { LedgerTarget } from "../app/navigation.ts";
import { useRecordFind } from "../app/record-find.tsx";
import { IconButton } from "../kit/Button.tsx";
import { CopyButton } from "../kit/CopyButton.tsx";
import { Empty } from "../kit/Empty.tsx";
import { pressed } from "../kit/keys.ts";
import { Problem } from "../kit/Problem.tsx";
import { Select } from "../kit/Select.tsx";
import { Tabs } from "../kit/Tabs.tsx";
import { useEngineQuery } from "../query/hooks.ts";
import { ChartView } from "./chart/ChartView.tsx";
import { Fields, RawJson } from "./Fields.tsx";
import { Inspector } from "./Inspector.tsx";
import { idOfLine, LEDGERS, type Tab, useNavigation, useViewer, ViewerContext } from "./place.ts";
import { Rows } from "./Rows.tsx";
import { purposes, tabNames, text } from "./strings.ts";
import "./ledger.css";

const TABS: Tab[] = [...LEDGERS, "chart", "meta"];

/** Fills the content area under the header. */
export function LedgerView({ session, target }: { session: SessionSummary; target: LedgerTarget }): ReactNode {
  const body = useRef<HTMLDivElement>(null);
  const { place, go, follow, select, back } = useNavigation(session.id, target);
  const { thread, tab = "messages" } = place ?? {};
  const about = useEngineQuery("ledger/meta", { session: session.id });
  const searched = tab === "chart" ? "context" : tab;
  const find = useRecordFind({ session: session.id, thread, view: searched }, body, (hit) => hit && select(hit.id));
  useCommand("find", find.open);

  // Following a link unmounts it, so the focus is moved to the list.
  useEffect(() => {
    const focused = document.activeElement;
    if (!place || !(focused === document.body || focused?.closest(".ledger-detail"))) return;
    (body.current?.querySelector<HTMLElement>("[role=tree], [role=slider]") ?? body.current)?.focus();
  }, [place]);

  function onKeyDown(event: KeyboardEvent): void {
    if (event.defaultPrevented || !pressed(event, "Escape") || find.bar || !place?.id) return;
    event.preventDefault();
    select();
  }

  return (
    <ViewerContext value={{ session: session.id, thread, query: find.query, follow, go }}>
      <section className="ledger" aria-label={describeCommand("ledger").label} onKeyDown={onKeyDown}>
        <div className="ledger-bar">
          <Tabs
            label={text.files}
            value={tab}
            tabs={TABS.map((value) => ({ value, label: tabNames[value] }))}
            onChange={(chosen) => go({ thread, tab: chosen })}
          />
          <p className="meta truncate spacer">{purposes[tab]}</p>
          <IconButton icon={History} label={text.back} disabled={!back} onClick={back} />
          <ThreadSelect
            threads={about.data?.threads ?? []}
            value={thread}
            onChange={(chosen) => go({ thread: chosen, tab })}
          />
          <IconButton icon={Search} {...describeCommand("find")} onClick={find.open} />
        </div>
        {find.bar}
        <div className="ledger-body" ref={body} tabIndex={-1}>
          {tab === "meta" && about.failure && <Problem failure={about.failure} />}
          {tab === "meta" && about.data && <MetaView about={about.data} />}
          {tab === "chart" && <ChartView key={thread} id={place?.id} onSelect={select} />}
          {place && tab !== "meta" && tab !== "chart" && (
            <Log key={`${thread}/${tab}`} ledger={tab} id={place.id} onSelect={select} />
          )}
        </div>
      </section>
    </ViewerContext>
  );
}

type ThreadSelectProps = { threads: string[]; value?: string; onChange(thread?: string): void };

function ThreadSelect({ threads, value = "", onChange }: ThreadSelectProps): ReactNode {
  const names: Record<string, string> = { "": text.mainThread, [EXPLAIN_THREAD]: describeCommand("toggle_pane").label };
  const options = [...new Set(["", ...threads, value])].map((each) => ({ value: each, label: names[each] ?? each }));
  if (options.length === 1) return null;
  return (
    <Select label={text.thread} value={value} options={options} onChange={(chosen) => onChange(chosen || undefined)} />
  );
}

function MetaView({ about: { meta, folder } }: { about: OutputOf<"ledger/meta"> }): ReactNode {
  return (
    <div className="ledger-detail ledger-meta">
      <Fields value={meta} />
      <section>
        <h3>{text.folder}</h3>
        <p className="ledger-folder">
          <code>{folder}</code>
          <CopyButton value={folder} />
        </p>
      </section>
      <RawJson label={text.rawJson} json={JSON.stringify(meta)} />
    </div>
  );
}

type LogProps = { ledger: LedgerKind; id?: string; onSelect(id?: string): void };

/** One ledger's lines, and beside them the chosen one. */
function Log({ ledger, id, onSelect }: LogProps): ReactNode {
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
