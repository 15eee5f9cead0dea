import { memo, type ReactNode } from "react";
import type { SessionSummary } from "../../protocol/index.ts";
import { isOfSession, showSession, view } from "../app/navigation.ts";
import { preferences } from "../app/preferences.ts";
import { BackgroundMark } from "../background/BackgroundMark.tsx";
import { formatAge } from "../i18n/format.ts";
import { titleOf } from "../session/actions.ts";
import { useNow } from "../session/activity.ts";
import { SessionMenu } from "../session/SessionMenu.tsx";
import { StatusMark } from "../session/StatusMark.tsx";
import { useStore } from "../store.ts";
import { text } from "./strings.ts";

/** For a search result, `excerpt` is the matching text and `at` is its message. */
type SessionItemProps = { session: SessionSummary; excerpt?: string; at?: string };

export const SessionItem = memo(function SessionItem({ session, excerpt, at }: SessionItemProps): ReactNode {
  const current = useStore(preferences, (chosen) => chosen.session === session.id);
  const inSession = useStore(view, isOfSession);
  const age = formatAge(useNow(60_000) - session.updated_at);
  const status = session.halt ? "halted" : session.status;
  return (
    <li className="side-row session-item">
      <button
        type="button"
        className="side-main"
        aria-current={inSession && current && "page"}
        title={session.title}
        onClick={() => showSession(session.id, at)}
      >
        <span className="session-mark">
          {status === "idle" && session.background > 0 && <BackgroundMark count={session.background} />}
          <StatusMark status={status} />
        </span>
        <span className="truncate spacer">{titleOf(session)}</span>
        <span className="meta side-detail">{session.read_only ? text.readOnly : age}</span>
        {excerpt && <span className="meta session-excerpt">{excerpt}</span>}
      </button>
      <div className="side-actions">
        <SessionMenu session={session} />
      </div>
    </li>
  );
});
