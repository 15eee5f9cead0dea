import { ArrowLeft, FileDiff, Folder, ListFilter, PanelRight, ScrollText } from "lucide-react";
import type { ReactNode } from "react";
import type { SessionSummary } from "../../protocol/index.ts";
import { CommandButton } from "../app/CommandButton.tsx";
import { goBack, isPeeking, pane, view } from "../app/navigation.ts";
import { formatDuration } from "../i18n/format.ts";
import { IconButton } from "../kit/Button.tsx";
import { titleOf } from "../session/actions.ts";
import { activityOf, useNow } from "../session/activity.ts";
import type { Feed } from "../session/feed.ts";
import { StatusMark } from "../session/StatusMark.tsx";
import { useStore } from "../store.ts";
import { ContextMeter } from "./ContextMeter.tsx";
import { text } from "./strings.ts";
import "./header.css";

type HeaderProps = { session: SessionSummary; feed: Feed };

export function Header({ session, feed }: HeaderProps): ReactNode {
  const shown = useStore(view, ({ kind }) => kind);
  const openPane = useStore(pane, (open) => open?.kind);
  return (
    <header className="header">
      {shown !== "conversation" && (
        <IconButton
          icon={ArrowLeft}
          label={isPeeking() ? text.backToGoal : text.back}
          className="header-back"
          onClick={goBack}
        />
      )}
      <h1 className="truncate" title={session.title}>
        {titleOf(session)}
      </h1>
      {session.demo && (
        <span className="header-badge" title={text.demoHint}>
          {text.demo}
        </span>
      )}
      <State session={session} feed={feed} />
      <span className="spacer" />
      <ContextMeter feed={feed} />
      <CommandButton command="questions" icon={ListFilter} pressed={shown === "questions"} />
      <CommandButton command="changes" icon={FileDiff} pressed={shown === "changes"} />
      <CommandButton command="ledger" icon={ScrollText} pressed={shown === "ledger"} />
      <CommandButton command="files" icon={Folder} pressed={openPane === "files"} />
      <CommandButton command="toggle_pane" icon={PanelRight} pressed={openPane === "explain"} />
    </header>
  );
}

function State({ session, feed }: HeaderProps): ReactNode {
  const activity = useStore(feed.store, ({ live }) => activityOf(session.status, live));
  const startedAt = useStore(feed.store, ({ live }) => live?.turn?.started_at);
  return (
    <div className={session.status === "needs_you" ? "header-state tone-needs-you" : "header-state"}>
      {activity && <StatusMark status={session.status} />}
      {activity}
      {startedAt !== undefined && <Elapsed since={startedAt} />}
    </div>
  );
}

function Elapsed({ since }: { since: number }): ReactNode {
  return <time className="meta">{formatDuration(useNow() - since)}</time>;
}
