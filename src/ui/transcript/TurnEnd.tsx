import { CirclePause } from "lucide-react";
import type { ReactNode } from "react";
import type { AssistantMessage, Done } from "../../protocol/index.ts";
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
  const resume = canContinue && (
    <Button onClick={() => continueTurn(session)}>{"failure" in done ? text.retry : text.continue}</Button>
  );
  if ("failure" in done) {
    const action = canContinue && (
      <>
        {done.failure.code === "bad_model" ? (
          <OtherModel session={session} />
        ) : (
          <SettingsButton code={done.failure.code} />
        )}
        {done.failure.code === "max_cost" ? (
          <Button onClick={() => liftLimit(session)}>{text.liftLimit}</Button>
        ) : (
          resume
        )}
      </>
    );
    return (
      <Problem failure={done.failure} action={action}>
        {done.retry_at && <p>{text.retryAt(formatDateTime(done.retry_at))}</p>}
      </Problem>
    );
  }
  return (
    <div className={canContinue ? "notice" : "turn-end turn-paused"}>
      <CirclePause />
      <span className="spacer">{sentenceOf(done)}</span>
      {tally}
      {resume}
    </div>
  );
}

function liftLimit(session: string): void {
  void attempt(api["session/choose"]({ session, max_cost: null }).then(() => continueTurn(session)));
}

function sentenceOf(done: Done): string {
  if (done.reason === "max_steps") return text.maxSteps(done.limit);
  if (done.reason === "loop") return text.loop(done.tools);
  return done.reason === "crashed" ? text.crashed : text.stopped;
}
