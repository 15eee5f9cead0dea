import type { ReactNode } from "react";
import type { EventView } from "../../../protocol/index.ts";
import { Failure } from "../../../protocol/index.ts";
import { api } from "../../api.ts";
import { useAction } from "../../app/calls.ts";
import { localized } from "../../i18n/codes.ts";
import { formatCount, formatDateTime } from "../../i18n/format.ts";
import { Button } from "../../kit/Button.tsx";
import { useEngineQuery } from "../../query/hooks.ts";
import { LarkProblem } from "../LarkProblem.tsx";
import { deadReasons, rejections, stages, text } from "./strings.ts";

const SHOWN = 20;

type LettersProps = { connection: string; which: "pending" | "dead" | "passed_over"; count: number };

/** The oldest of the messages that wait, that were set aside, or that a filter passed over. */
export function Letters({ connection, which, count }: LettersProps): ReactNode {
  const { data: letters = [] } = useEngineQuery("connector/letters", { connection, which, limit: SHOWN });
  if (letters.length === 0) return null;
  return (
    <section className="lark-box" aria-label={text[which]}>
      <header className="lark-row">
        <h4>{text[which]}</h4>
        <span className="meta">{count > SHOWN ? text.oldestOf(SHOWN, count) : formatCount(count)}</span>
      </header>
      {which === "passed_over" && <p className="meta">{text.widen}</p>}
      <ul className="lark-list">
        {letters.map((letter) => (
          <LetterRow key={letter.event} letter={letter} />
        ))}
      </ul>
    </section>
  );
}

function LetterRow({ letter }: { letter: EventView }): ReactNode {
  const { event, at, author, text: words, stage, dead, cause, passed_over } = letter;
  const isWaiting = !dead && !passed_over && (stage === "captured" || stage === "processing");
  const standing = passed_over ? rejections[passed_over] : stages[stage];
  const { failure, run } = useAction();
  const resolve = (action: "retry" | "discard"): Promise<unknown> => api["connector/resolve"]({ event, action });
  const button = (label: string, work: () => Promise<unknown>): ReactNode => (
    <Button aria-description={words} onClick={() => run(work)}>
      {label}
    </Button>
  );

  async function takeBack(): Promise<void> {
    if (!(await api["connector/cancel"]({ event }))) throw new Failure("refused", text.tooLate);
  }

  return (
    <li>
      <div className="lark-row">
        <div className="spacer">
          <p className="lark-words">{words}</p>
          <p className="meta">
            {dead ? <span className="tone-failed">{deadReasons[dead]}</span> : standing}
            {` · ${formatDateTime(at)} · ${author}`}
          </p>
          {cause && <p className="meta lark-words">{localized(cause)}</p>}
        </div>
        {dead && button(text.retry, () => resolve("retry"))}
        {dead && button(text.discard, () => resolve("discard"))}
        {isWaiting && button(text.takeBack, takeBack)}
      </div>
      <LarkProblem failure={failure} />
    </li>
  );
}
