import type { ReactNode } from "react";
import type { Asked } from "../../protocol/index.ts";
import { lineOf } from "../../protocol/index.ts";
import { wordsOrImages } from "../attachments/strings.ts";
import { useDebounced } from "../kit/debounce.ts";
import { useEngineQuery } from "../query/hooks.ts";
import { text } from "./strings.ts";
import "./questions.css";

const MAX_TICKS = 40;
const AFTER_OPENING_MS = 400;

/** `at` is the message being read. */
type RailProps = { at: string | undefined; onJump(id: string): void };

export function JumpRail({ session, ...rest }: RailProps & { session: string }): ReactNode {
  // The engine reads the whole ledger for this, so the conversation goes first.
  const enabled = useDebounced(session, AFTER_OPENING_MS) === session;
  const { data: questions = [] } = useEngineQuery("history/questions", { session }, { enabled });
  return <Rail questions={questions} {...rest} />;
}

/** A tick for each question. Where there are too many, an even sample from the first to the last. */
export function Rail({ questions, at, onJump }: RailProps & { questions: Asked[] }): ReactNode {
  if (questions.length < 2) return null;
  const count = Math.min(questions.length, MAX_TICKS);
  const stride = (questions.length - 1) / (count - 1);
  const ticks = Array.from({ length: count }, (_, index) => questions[Math.round(index * stride)] ?? []).flat();
  const current = ticks.findLast(({ id }) => at && lineOf(id) <= lineOf(at));
  return (
    <nav className="jump-rail" aria-label={text.rail}>
      {ticks.map((tick) => (
        <button
          key={tick.id}
          type="button"
          tabIndex={tick === current ? 0 : -1}
          aria-label={wordsOrImages(tick.text)}
          aria-current={tick === current}
          onClick={() => onJump(tick.id)}
        />
      ))}
    </nav>
  );
}
