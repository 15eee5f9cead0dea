import { Check, ClipboardCopy } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { CheckStory, EvidenceView, GoalStatus } from "../../../protocol/index.ts";
import { proofOf, worded } from "../../../protocol/index.ts";
import { api } from "../../api.ts";
import { attempt } from "../../app/toasts.ts";
import { localized } from "../../i18n/codes.ts";
import { language } from "../../i18n/language.ts";
import { Button } from "../../kit/Button.tsx";
import { Literal } from "../../kit/Literal.tsx";
import { text as kitText } from "../../kit/strings.ts";
import { Mark } from "../marks.tsx";
import { ShowMore } from "../ShowMore.tsx";
import { shownState } from "../state-strings.ts";
import { GoalDiffs } from "./GoalDiffs.tsx";
import { text } from "./strings.ts";

const COPIED_MS = 1500;

/** What the evidence comes to: each check before the work and with it, and the tests that changed. */
export function Proof({ status, evidence }: { status: GoalStatus; evidence: EvidenceView[] }): ReactNode {
  const [shown, setShown] = useState<string>();
  if (evidence.length === 0) return null;
  const { verdict, checks, tests } = proofOf(status, evidence);
  const markOf = ({ proves, passes }: CheckStory): "undone" | "verified" | "reported" | "ready" => {
    if (!passes) return "ready";
    if (shownState(status) === "undone") return "undone";
    return proves ? "verified" : "reported";
  };
  return (
    <section className="goal-section proof" aria-label={text.proof}>
      <header>
        <h2 className="spacer">{text.proof}</h2>
        <CopyReport goal={status.id} />
      </header>
      <p>{localized(worded(verdict))}</p>
      <ShowMore items={checks} first={5}>
        {(check) => (
          <div key={check.line} className="proof-check">
            <Mark of={markOf(check)} />
            <code>
              <Literal>{check.line}</Literal>
            </code>
            <p className="meta">{localized(worded(check.story))}</p>
          </div>
        )}
      </ShowMore>
      {tests && (
        <div className="goal-buttons proof-tests">
          <span className="meta">{tests.length > 0 ? text.changedTests : text.noTests}</span>
          <ShowMore items={tests} first={5}>
            {(path) => (
              <Button key={path} variant="quiet" className="mono" onClick={() => setShown(path)}>
                <span className="truncate">
                  <Literal>{path}</Literal>
                </span>
              </Button>
            )}
          </ShowMore>
        </div>
      )}
      {shown && <GoalDiffs goal={status.id} files={[{ path: shown }]} onClose={() => setShown(undefined)} />}
    </section>
  );
}

function CopyReport({ goal }: { goal: string }): ReactNode {
  const [copied, setCopied] = useState(false);

  async function copy(): Promise<void> {
    const { markdown } = await api["goal/report"]({ goal, language: language.get() });
    await navigator.clipboard.writeText(markdown);
    setCopied(true);
    setTimeout(() => setCopied(false), COPIED_MS);
  }

  return (
    <Button variant="quiet" icon={copied ? Check : ClipboardCopy} onClick={() => attempt(copy())}>
      {copied ? kitText.copied : text.copyReport}
    </Button>
  );
}
