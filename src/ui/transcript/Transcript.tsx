import { ArrowDown } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useRef } from "react";
import type { SessionSummary } from "../../protocol/index.ts";
import { useCommand } from "../app/commands.ts";
import { type Hit, useRecordFind } from "../app/record-find.tsx";
import { text as hostText } from "../attached/strings.ts";
import { baseName } from "../i18n/format.ts";
import { Boundary } from "../kit/Boundary.tsx";
import { Button } from "../kit/Button.tsx";
import { Empty } from "../kit/Empty.tsx";
import { JumpRail } from "../questions/JumpRail.tsx";
import type { Feed } from "../session/feed.ts";
import { useStore } from "../store.ts";
import { ExplainSelection } from "./ExplainSelection.tsx";
import { RowView } from "./RowView.tsx";
import { followLatest, goTo, readingOf } from "./reading.ts";
import { buildRows } from "./rows.ts";
import { useTranscriptList } from "./scrolling.ts";
import { emptyBodies, text } from "./strings.ts";
import "./transcript.css";

/** `request` says where to scroll. It is a new object on each navigation, so that going to the same place scrolls again. */
type TranscriptProps = { session: SessionSummary; feed: Feed; request: { at?: string } };

export function Transcript({ session, feed, request }: TranscriptProps): ReactNode {
  const page = useStore(feed.store, (state) => state.page);
  const { following, open, revealed, destination } = useStore(readingOf(session.id));
  const unfolded = useMemo(() => new Set([...open, ...revealed]), [open, revealed]);
  const rows = useMemo(() => (page ? buildRows(page, unfolded) : []), [page, unfolded]);
  const scroller = useRef<HTMLDivElement>(null);
  const list = useTranscriptList(feed, rows, scroller);

  useEffect(() => {
    if (request.at) void goTo(feed, request.at);
  }, [feed, request]);

  const find = useRecordFind({ session: session.id, view: "conversation" }, scroller, showHit, feed.store);
  useCommand("find", find.open);

  function showHit(hit: Hit | undefined): void {
    if (hit) void goTo(feed, hit.id, hit);
    else readingOf(session.id).update((now) => ({ ...now, destination: undefined }));
  }

  const atRest = (session.status === "idle" || session.status === "unread") && !session.read_only;
  const lastSettled = atRest && rows.at(-1)?.kind === "live" ? rows.length - 2 : undefined;
  const items = list.getVirtualItems();
  const endInView = !page?.has_after && list.isAtEnd(24);
  const readingRow = following
    ? rows.at(-1)
    : rows[list.getVirtualItemForOffset((list.scrollOffset ?? 0) + 48)?.index ?? 0];

  return (
    <>
      <section ref={scroller} className="scroller" aria-label={text.conversation} tabIndex={-1}>
        <div className="column" style={{ height: list.getTotalSize(), paddingTop: items[0]?.start }}>
          {items.map(({ index, key }) => {
            const row = rows[index];
            if (!row) return null;
            const found = Boolean(destination?.query && !destination.inner && destination.keys.includes(row.key));
            return (
              <div
                key={key}
                ref={list.measureElement}
                className={`row row-${row.kind}`}
                data-index={index}
                data-message={row.id}
                data-depth={"depth" in row ? row.depth : undefined}
                data-found={found || undefined}
              >
                <Boundary>
                  <RowView
                    feed={feed}
                    row={row}
                    status={session.status}
                    open={unfolded.has(row.key)}
                    found={found}
                    canContinue={index === lastSettled && session.runtime !== "attached"}
                  />
                </Boundary>
              </div>
            );
          })}
        </div>
        {page?.messages.length === 0 && atRest && (
          <Empty title={text.emptyTitle(baseName(session.workspace))}>
            {session.runtime === "attached" ? hostText.empty : emptyBodies[session.mode]}
          </Empty>
        )}
      </section>
      <JumpRail session={session.id} at={readingRow?.id} onJump={(id) => goTo(feed, id)} />
      {!following && !endInView && (
        <Button
          variant="quiet"
          icon={ArrowDown}
          className="floating jump-to-latest"
          onClick={() => followLatest(session.id)}
        >
          {text.latest}
        </Button>
      )}
      <ExplainSelection within={scroller} />
      {find.bar}
    </>
  );
}
