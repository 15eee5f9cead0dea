import { CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { FailureReport } from "../../protocol/failure.ts";
import { failureSentence } from "../i18n/codes.ts";
import "./notices.css";

/** A failure where it happened: its kind in the person's language, then the cause as it was reported. */
export function Problem({ failure, action }: { failure: FailureReport; action?: ReactNode }): ReactNode {
  return (
    <div className="problem" role="alert">
      <CircleAlert className="tone-failed" />
      <div className="spacer">
        <strong>{failureSentence(failure.code)}</strong>
        <p>{failure.message}</p>
      </div>
      {action}
    </div>
  );
}
