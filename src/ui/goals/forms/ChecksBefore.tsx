import { ChevronRight } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import type { CheckBefore, FailureReport } from "../../../protocol/index.ts";
import { reportOf } from "../../../protocol/index.ts";
import { api } from "../../api.ts";
import { localized } from "../../i18n/codes.ts";
import { Literal } from "../../kit/Literal.tsx";
import { Output } from "../../kit/Output.tsx";
import { Problem } from "../../kit/Problem.tsx";
import { useEngineQuery } from "../../query/hooks.ts";
import { ShowMore } from "../ShowMore.tsx";
import { text } from "./strings.ts";

/** Runs each check on the untouched files, and shows its result as it arrives. The grant need not wait for it. */
export function ChecksBefore({ goal }: { goal: string }): ReactNode {
  const { data: status } = useEngineQuery("goal/status", { goal });
  const [run, setRun] = useState<{ failure?: FailureReport }>();
  useEffect(() => {
    api["goal/try_checks"]({ goal }).then(
      () => setRun({}),
      (error: unknown) => setRun({ failure: reportOf(error) }),
    );
  }, [goal]);
  if (!status?.before.length) return null;
  return (
    <section className="goal-before" aria-label={text.before} aria-live="polite">
      <p className="meta">{text.before}</p>
      <ShowMore items={status.before} first={5}>
        {(check) => <Result key={`${check.line} ${check.status}`} goal={goal} check={check} isRunning={!run} />}
      </ShowMore>
      {run?.failure && <Problem failure={run.failure} />}
    </section>
  );
}

function Result({ goal, check, isRunning }: { goal: string; check: CheckBefore; isRunning: boolean }): ReactNode {
  const { line, status, ending } = check;
  const [open, setOpen] = useState(status === "broken");
  const { data: output } = useEngineQuery("goal/before_output", open && status ? { goal, line } : undefined);
  const waiting = isRunning ? text.running : text.notRun;
  return (
    <details open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <ChevronRight />
        <code>
          <Literal>{line}</Literal>
        </code>
        <span className={status === "passed" || status === "broken" ? "tone-needs-you" : "meta"}>
          {status ? text[`before_${status}`] : waiting}
        </span>
      </summary>
      {ending && <p className="meta">{text.ended(localized(ending))}</p>}
      {output?.trim() && <Output>{output}</Output>}
    </details>
  );
}
