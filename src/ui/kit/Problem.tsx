import { CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { FailureReport } from "../../protocol/index.ts";
import { failureSentence, localized } from "../i18n/codes.ts";
import "./notices.css";

type ProblemProps = { failure: FailureReport; action?: ReactNode; children?: ReactNode };

/** Shows a failure inline: a heading for its code, then its message. */
export function Problem({ failure, action, children }: ProblemProps): ReactNode {
  return (
    <div className="problem" role="alert">
      <CircleAlert className="tone-failed" />
      <div className="spacer">
        <strong>{failureSentence(failure.code)}</strong>
        <p>{localized(failure)}</p>
        {children}
      </div>
      {action}
    </div>
  );
}
