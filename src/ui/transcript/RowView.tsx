import { memo, type ReactNode } from "react";
import type { SessionStatus } from "../../protocol/index.ts";
import { splitFiles } from "../../protocol/index.ts";
import { useIsHosted } from "../attached/directory.ts";
import { Files } from "../attachments/Files.tsx";
import { Images } from "../attachments/Images.tsx";
import { Ending } from "../background/Job.tsx";
import { OriginMark } from "../connectors/OriginMark.tsx";
import { Markdown } from "../kit/Markdown.tsx";
import type { Feed } from "../session/feed.ts";
import { SkillMark } from "../skills/SkillMark.tsx";
import { Receipt } from "../subagents/Receipt.tsx";
import { SubagentRow } from "../subagents/SubagentRow.tsx";
import { TurnSummary } from "../summary/TurnSummary.tsx";
import { CallRow, FoldRow } from "./CallRow.tsx";
import { Aside } from "./Disclosure.tsx";
import { LiveRow } from "./LiveRow.tsx";
import { MessageActions } from "./MessageActions.tsx";
import { setOpen } from "./reading.ts";
import { isDispatch, type Row } from "./rows.ts";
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
  // Longhaul did not watch the files in a host's turn, so it has no summary of it.
  const isHosted = useIsHosted(session);
  switch (row.kind) {
    case "person": {
      const { words, paths } = splitFiles(row.text);
      return (
        <>
          <OriginMark origin={row.message.origin} />
          <Images session={session} names={row.message.images ?? []} />
          <Files paths={paths} />
          <article className="said" aria-label={text.you}>
            <MessageActions session={session} id={row.id} copy={row.text} />
            {words && <p className="bubble">{words}</p>}
          </article>
          {row.message.skill && (
            <SkillMark
              skill={row.message.skill}
              open={open}
              found={found}
              onToggle={(next) => setOpen(session, [row.key], next)}
            />
          )}
        </>
      );
    }
    case "answer":
      return (
        <article className="answer" aria-label={text.answer}>
          <Markdown>{row.message.content}</Markdown>
          {!row.closes && <MessageActions session={session} id={row.id} copy={row.message.content} fromModel />}
        </article>
      );
    case "receipt":
      return <Receipt feed={feed} message={row.message} open={open} />;
    case "note":
    case "thought": {
      const job = row.kind === "note" && row.message.job;
      return (
        <Aside
          label={job ? text.jobEnded : text[row.kind]}
          preview={job ? job.command : row.text.slice(0, 200).replace(/^\[Longhaul\] /, "")}
          outcome={job && <Ending ending={job.ending} />}
          open={open}
          onToggle={(next) => setOpen(session, [row.key], next)}
        >
          {row.text}
        </Aside>
      );
    }
    case "fold":
      return <FoldRow session={session} steps={row.steps} open={row.open} />;
    case "call":
      if (isDispatch(row)) return <SubagentRow feed={feed} step={row} open={open} found={found} />;
      return <CallRow feed={feed} step={row} open={open} found={found} />;
    case "end":
      return (
        <>
          {!isHosted && <TurnSummary session={session} done={row.done} />}
          <TurnEnd session={session} done={row.done} answer={row.answer} canContinue={canContinue} />
        </>
      );
    case "live":
      return <LiveRow feed={feed} status={status} found={found} />;
  }
});
