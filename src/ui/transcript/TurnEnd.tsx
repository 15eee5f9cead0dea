import { CirclePause } from "lucide-react";
import type { ReactNode } from "react";
import type { AssistantMessage, Done, TurnEnd as Ending, FailureReport } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { attempt } from "../app/toasts.ts";
import { useIsHosted } from "../attached/directory.ts";
import { formatDateTime } from "../i18n/format.ts";
import { Button } from "../kit/Button.tsx";
import { Problem } from "../kit/Problem.tsx";
import { continueTurn } from "../session/actions.ts";
import { SettingsButton } from "../session/Notices.tsx";
import { Tally } from "../summary/TurnSummary.tsx";
import { MessageActions } from "./MessageActions.tsx";
import { OtherModel } from "./OtherModel.tsx";
import { text } from "./strings.ts";

type TurnEndProps = { session: string; done: Done; answer?: AssistantMessage; canContinue: boolean };

/** How a turn ended, according to the ledger rather than to what the model says. */
export function TurnEnd({ session, done, answer, canContinue }: TurnEndProps): ReactNode {
  // Of a host's turn we may have seen only part.
  const tally = !useIsHosted(session) && <Tally session={session} done={done} />;
  if (done.reason === "completed") {
    return (
      <footer className="turn-end">
        {answer && <MessageActions session={session} id={answer.id} copy={answer.content} fromModel />}
        {tally}
      </footer>
    );
  }
  const wayOn = canContinue && <WayOn session={session} failure={"failure" in done ? done.failure : undefined} />;
  if ("failure" in done) {
    return (
      <Problem failure={done.failure} action={wayOn}>
        {done.retry_at && <p>{text.retryAt(formatDateTime(done.retry_at))}</p>}
      </Problem>
    );
  }
  return (
    <div className={canContinue ? "notice" : "turn-end turn-paused"}>
      <CirclePause />
      <span className="spacer">{sentenceOf(done)}</span>
      {tally}
      {wayOn}
    </div>
  );
}

/** The buttons with which the person goes on after a halt. */
export function WayOn({ session, failure }: { session: string; failure?: FailureReport }): ReactNode {
  const resume = <Button onClick={() => continueTurn(session)}>{failure ? text.retry : text.continue}</Button>;
  if (!failure) return resume;
  return (
    <>
      {failure.code === "bad_model" ? <OtherModel session={session} /> : <SettingsButton code={failure.code} />}
      {failure.code === "max_cost" ? <Button onClick={() => liftLimit(session)}>{text.liftLimit}</Button> : resume}
    </>
  );
}

function liftLimit(session: string): void {
  void attempt(api["session/choose"]({ session, max_cost: null }).then(() => continueTurn(session)));
}

export function sentenceOf(done: Ending): string {
  if (done.reason === "max_steps") return text.maxSteps(done.limit);
  if (done.reason === "loop") return text.loop(done.tools);
  return done.reason === "crashed" ? text.crashed : text.stopped;
}
