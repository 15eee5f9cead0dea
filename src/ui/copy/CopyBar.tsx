import { Check, Layers } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { ApplyReport, SessionSummary } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { CopyReview, NotApplied } from "../app/screens.ts";
import { attempt } from "../app/toasts.ts";
import { undoing } from "../changes/undoing.ts";
import { Boundary } from "../kit/Boundary.tsx";
import { Button } from "../kit/Button.tsx";
import { Confirm } from "../kit/Dialog.tsx";
import { Problem } from "../kit/Problem.tsx";
import { useEngineQuery } from "../query/hooks.ts";
import { text } from "./strings.ts";
import "./copy.css";

/** What an idle session holds in its copy, with the ways to settle it. */
export function CopyBar({ session: { id: session } }: { session: SessionSummary }): ReactNode {
  const { data: status, failure } = useEngineQuery("copy/status", { session });
  const [dialog, setDialog] = useState<"review" | "discard">();
  const [report, setReport] = useState<ApplyReport>();
  const [isApplying, setApplying] = useState(false);
  if (failure) return <Problem failure={failure} />;
  if (!status) return null;
  const { changes, applied } = status;
  const close = (): void => setDialog(undefined);

  async function apply(): Promise<void> {
    close();
    setApplying(true);
    setReport(await attempt(api["copy/apply"]({ session })));
    setApplying(false);
  }

  if (changes.length === 0) {
    if (!applied) return null;
    const { branch, nested, setup } = report?.state === "applied" ? report : {};
    return (
      <section className="notice copy-bar" aria-label={text.name}>
        <Check />
        <output className="spacer">
          {text.applied}
          {branch && <span className="meta">{text.onBranch(branch)}</span>}
          {nested?.map((each) => (
            <span key={each.path} className="meta">
              {text.onNestedBranch(each.path, each.branch)}
            </span>
          ))}
          {setup && <span className="meta">{text.install(setup)}</span>}
        </output>
        <Button onClick={() => undoing.set({ kind: "undoTurn", session, turn_id: applied })}>{text.undoApply}</Button>
      </section>
    );
  }
  return (
    <section className="notice copy-bar" aria-label={text.name}>
      <Layers />
      <output className="spacer">{text.waiting(changes.length)}</output>
      <Button variant="quiet" disabled={isApplying} onClick={() => setDialog("discard")}>
        {text.discard}
      </Button>
      <Button onClick={() => setDialog("review")}>{text.review}</Button>
      <Button disabled={isApplying} onClick={apply}>
        {text.apply}
      </Button>
      <Boundary>
        {dialog === "review" && <CopyReview session={session} changes={changes} onApply={apply} onClose={close} />}
        {report && report.state !== "applied" && (
          <NotApplied session={session} report={report} onClose={() => setReport(undefined)} />
        )}
      </Boundary>
      {dialog === "discard" && (
        <Confirm
          title={text.discardTitle}
          action={text.discard}
          onConfirm={() => attempt(api["copy/discard"]({ session })).then(close)}
          onClose={close}
        >
          <p>{text.discardNote}</p>
        </Confirm>
      )}
    </section>
  );
}
