import { memo, type ReactNode } from "react";
import type { SessionStatus } from "../../protocol/methods/sessions.ts";
import { Markdown } from "../kit/Markdown.tsx";
import type { Feed } from "../session/feed.ts";
import { TurnSummary } from "../summary/TurnSummary.tsx";
import { CallRow, FoldRow } from "./CallRow.tsx";
import { Aside } from "./Disclosure.tsx";
import { LiveRow } from "./LiveRow.tsx";
import { MessageActions } from "./MessageActions.tsx";
import { setOpen } from "./reading.ts";
import type { Row } from "./rows.ts";
import { text } from "./strings.ts";
import { TurnEnd } from "./TurnEnd.tsx";
import "./rows.css";

type RowViewProps = {
  feed: Feed;
  row: Row;
  status: SessionStatus;
  open: boolean;
  found: boolean;
  canContinue: boolean;
};

export const RowView = memo(function RowView({ feed, row, status, open, found, canContinue }: RowViewProps): ReactNode {
  const { session } = feed;
  switch (row.kind) {
    case "person":
      return (
        <article className="said" aria-label={text.you}>
          <MessageActions session={session} id={row.id} copy={row.text} />
          <p className="bubble">{row.text}</p>
        </article>
      );
    case "answer":
      return (
        <article className="answer" aria-label={text.answer}>
          <Markdown>{row.message.content}</Markdown>
          {!row.closes && <MessageActions session={session} id={row.id} copy={row.message.content} fromModel />}
        </article>
      );
    case "note":
    case "receipt":
    case "thought":
      return (
        <Aside
          label={text[row.kind]}
          preview={row.text.slice(0, 200)}
          open={open}
          onToggle={(next) => setOpen(session, [row.key], next)}
        >
          {row.text}
        </Aside>
      );
    case "fold":
      return <FoldRow session={session} steps={row.steps} open={row.open} />;
    case "call":
      return <CallRow feed={feed} step={row} open={open} found={found} />;
    case "end":
      return (
        <>
          <TurnSummary session={session} done={row.done} />
          <TurnEnd session={session} done={row.done} answer={row.answer} canContinue={canContinue} />
        </>
      );
    case "live":
      return <LiveRow feed={feed} status={status} />;
  }
});
