import { type ReactNode, useEffect, useState } from "react";
import type { SessionSummary } from "../../protocol/index.ts";
import { useCommand } from "../app/commands.ts";
import { goBack, showChanges, showLedger, togglePane, view } from "../app/navigation.ts";
import { ChangesView, LedgerView } from "../app/screens.ts";
import { BackgroundList } from "../background/BackgroundList.tsx";
import { NeedCard } from "../cards/NeedCard.tsx";
import { Composer } from "../composer/Composer.tsx";
import { QueuedInputs } from "../composer/QueuedInputs.tsx";
import { DraftBar } from "../computer/DraftBar.tsx";
import { CopyBar } from "../copy/CopyBar.tsx";
import { Header } from "../header/Header.tsx";
import { Boundary } from "../kit/Boundary.tsx";
import { useList } from "../query/hooks.ts";
import { QuestionsView } from "../questions/QuestionsView.tsx";
import { useStore } from "../store.ts";
import { Away } from "../summary/Away.tsx";
import { TaskPanel } from "../tasks/TaskPanel.tsx";
import { Transcript } from "../transcript/Transcript.tsx";
import { exportSession, stopTurn } from "./actions.ts";
import { isAtWork } from "./activity.ts";
import { createFeed } from "./feed.ts";
import { AdoptNotice, Notices } from "./Notices.tsx";
import { text } from "./strings.ts";
import "./session.css";

/** Lays out one session: its header, the chosen view and the composer. */
export function SessionScreen({ session }: { session: SessionSummary }): ReactNode {
  const [feed] = useState(() => createFeed(session.id));
  useEffect(() => feed.start(), [feed]);
  const shown = useStore(view);
  const inLedger = shown.kind === "ledger";
  const reviewing = inLedger || shown.kind === "changes";

  useCommand("stop", isAtWork(session.status) && !reviewing ? () => stopTurn(session.id) : undefined);
  useCommand("ledger", () => (inLedger ? goBack() : showLedger()));
  useCommand("changes", () => (shown.kind === "changes" ? goBack() : showChanges()));
  useCommand("questions", () => view.set({ kind: shown.kind === "questions" ? "conversation" : "questions" }));
  useCommand("toggle_pane", () => togglePane("explain"));
  useCommand("files", () => togglePane("files"));
  useCommand("export_session", () => exportSession(session.id));

  return (
    <>
      <Header session={session} feed={feed} />
      <Announcer session={session} />
      <div className="view" data-pane>
        {shown.kind === "conversation" && <Transcript session={session} feed={feed} request={shown} />}
        {shown.kind === "questions" && <QuestionsView session={session.id} />}
        {reviewing && (
          <Boundary key={shown.kind}>
            {inLedger && <LedgerView session={session} target={shown.target} />}
            {shown.kind === "changes" && <ChangesView feed={feed} target={shown.target} />}
          </Boundary>
        )}
      </div>
      <div className="dock">
        <Away session={session.id} hidden={shown.kind !== "conversation"} />
        <Notices feed={feed} />
        <DraftBar session={session.id} />
        {shown.kind === "conversation" && <TaskPanel feed={feed} />}
        {shown.kind === "conversation" && <BackgroundList session={session} feed={feed} />}
        {session.lane && !isAtWork(session.status) && !inLedger && <CopyBar session={session} />}
        <NeedCard session={session} />
        {!reviewing && <QueuedInputs session={session} feed={feed} />}
        {!reviewing &&
          (session.read_only ? <AdoptNotice session={session.id} /> : <Composer session={session} feed={feed} />)}
      </div>
    </>
  );
}

/** Tells a screen reader when a turn begins, needs the person or ends, and nothing in between. */
function Announcer({ session }: { session: SessionSummary }): ReactNode {
  const need = useList("need/list", (all) => all.find((each) => each.session === session.id)?.kind);
  const atWork = isAtWork(session.status);
  const [hasWorked, setHasWorked] = useState(atWork);
  if (atWork && !hasWorked) setHasWorked(true);

  function announcement(): string {
    if (need) return need === "approval" ? text.needsApproval : text.hasQuestion;
    if (atWork) return text.working;
    return hasWorked ? text.turnEnded : "";
  }

  return <output className="screen-reader-only">{announcement()}</output>;
}
