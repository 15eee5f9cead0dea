import { History, Search } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";
import { EXPLAIN_THREAD } from "../../protocol/methods/explain.ts";
import type { SessionSummary } from "../../protocol/methods/sessions.ts";
import { describeCommand, useCommand } from "../app/commands.ts";
import type { LedgerTarget } from "../app/navigation.ts";
import { useRecordFind } from "../app/record-find.tsx";
import { IconButton } from "../kit/Button.tsx";
import { pressed } from "../kit/keys.ts";
import { Problem } from "../kit/Problem.tsx";
import { Select } from "../kit/Select.tsx";
import { Tabs } from "../kit/Tabs.tsx";
import { useEngineQuery } from "../query/hooks.ts";
import { Log } from "./Log.tsx";
import { MetaView } from "./MetaView.tsx";
import { LEDGERS, type Tab, useTrail, ViewerContext } from "./place.ts";
import { purposes, tabNames, text } from "./strings.ts";
import "./ledger.css";

const TABS: Tab[] = [...LEDGERS, "meta"];

/** Fills the content area under the header. */
export function LedgerView({ session, target }: { session: SessionSummary; target: LedgerTarget }): ReactNode {
  const body = useRef<HTMLDivElement>(null);
  const { place, go, follow, select, back } = useTrail(session.id, target);
  const { thread, tab = "messages" } = place ?? {};
  const about = useEngineQuery("ledger/meta", { session: session.id });
  const find = useRecordFind({ session: session.id, thread, view: tab }, body, (hit) => hit && select(hit.id));
  useCommand("find", find.open);

  // A link or button that leads elsewhere goes away, and must not take the keyboard's place with it.
  useEffect(() => {
    const focused = document.activeElement;
    if (!place || !(focused === document.body || focused?.closest(".ledger-detail"))) return;
    (body.current?.querySelector<HTMLElement>("[role=tree]") ?? body.current)?.focus();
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
          {place && tab !== "meta" && <Log key={`${thread}/${tab}`} ledger={tab} id={place.id} onSelect={select} />}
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
