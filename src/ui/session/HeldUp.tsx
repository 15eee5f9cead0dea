import type { ReactNode } from "react";
import type { Wait } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { describeCommand, runCommand } from "../app/commands.ts";
import { attempt } from "../app/toasts.ts";
import { failureSentence, localized } from "../i18n/codes.ts";
import { Button } from "../kit/Button.tsx";
import { useEngineQuery } from "../query/hooks.ts";
import { useNow } from "./activity.ts";
import { StatusMark } from "./StatusMark.tsx";
import { text } from "./strings.ts";

// The rows for a request that the service holds up.

export function Retry({ session, wait }: { session: string; wait: Wait }): ReactNode {
  const left = wait.retry_at - useNow(500);
  return (
    <HeldUp session={session} cause={localized(wait)}>
      <span className="truncate line-label">{failureSentence(wait.code)}</span>
      {left > 0 && <span>{text.retry(wait.attempt, left)}</span>}
    </HeldUp>
  );
}

export function Silence({ session, since }: { session: string; since: number }): ReactNode {
  return (
    <HeldUp session={session} cause={text.silentWhy}>
      <span className="truncate line-label">{text.silentFor(useNow() - since)}</span>
    </HeldUp>
  );
}

function HeldUp({ session, cause, children }: { session: string; cause: string; children: ReactNode }): ReactNode {
  // An attempt is its goal's to end.
  const { data: goal } = useEngineQuery("goal/of_session", { session });
  return (
    <>
      <p className="line">
        <StatusMark status="waiting" />
        {children}
      </p>
      <p className="meta retry-cause">{cause}</p>
      {!goal && (
        <div className="held-up-actions">
          <Button onClick={() => attempt(api["turn/retry"]({ session }))}>{text.retryNow}</Button>
          <Button variant="quiet" onClick={() => runCommand("settings")}>
            {describeCommand("settings").label}
          </Button>
        </div>
      )}
    </>
  );
}
