import { ArrowUp, Square, X } from "lucide-react";
import type { KeyboardEvent, ReactNode, RefObject } from "react";
import { explainMethods, type Passage } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { useAction } from "../app/calls.ts";
import { IconButton } from "../kit/Button.tsx";
import { pressed } from "../kit/keys.ts";
import { Problem } from "../kit/Problem.tsx";
import { useEngineQuery } from "../query/hooks.ts";
import { createStore, perKey, useStore } from "../store.ts";
import { text } from "./strings.ts";

const { shape } = explainMethods["explain/ask"].input;
const MAX_SELECTION_CHARS = shape.selection.unwrap().maxLength ?? Infinity;
const MAX_QUESTION_CHARS = shape.question.unwrap().maxLength ?? Infinity;

type Draft = { selection: string; question: string; passage?: Passage };

/** What the person is about to ask, kept while the pane is closed or shows another session. */
export const draftOf = perKey(() => createStore<Draft>({ selection: "", question: "" }));

type ComposerProps = {
  session: string;
  field: RefObject<HTMLTextAreaElement | null>;
  running: boolean;
  onAsked(): void;
};

export function ExplainComposer({ session, field, running, onAsked }: ComposerProps): ReactNode {
  const draft = draftOf(session);
  const { selection, question, passage } = useStore(draft);
  const { busy, failure, run } = useAction(useEngineQuery("settings/get", {}).data?.profiles);
  const error = lengthError(selection, question);
  const ready = (selection + question).trim() !== "" && !error && !running && !busy;
  const stop = (): Promise<void> => run(() => api["explain/stop"]({ session }));

  async function ask(): Promise<void> {
    await api["explain/ask"]({ session, selection, question, passage });
    // What was typed in the meantime stays.
    draft.update((now) => ({
      ...(now.selection === selection ? { selection: "" } : now),
      question: now.question.startsWith(question) ? now.question.slice(question.length) : now.question,
    }));
    onAsked();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (pressed(event, "Enter")) {
      event.preventDefault();
      if (ready) void run(ask);
    } else if (pressed(event, "Escape")) {
      // Esc here stops only the explanation, never the session's own turn.
      event.preventDefault();
      if (running) void stop();
    }
  }

  return (
    <div className="explain-foot">
      {failure && <Problem failure={failure} />}
      <output className="meta tone-failed">{error}</output>
      <div className="explain-asker">
        {selection && (
          <div className="explain-line">
            <blockquote className="explain-quote clamp spacer">{selection}</blockquote>
            <IconButton icon={X} label={text.removeSelection} onClick={() => draft.set({ selection: "", question })} />
          </div>
        )}
        <div className="explain-line">
          <textarea
            ref={field}
            rows={2}
            aria-label={text.question}
            placeholder={selection ? text.askAboutSelection : text.askAnything}
            value={question}
            onChange={(event) => draft.set({ selection, passage, question: event.target.value })}
            onKeyDown={onKeyDown}
          />
          {running ? (
            <IconButton icon={Square} variant="plain" label={text.stop} onClick={stop} />
          ) : (
            <IconButton icon={ArrowUp} variant="plain" label={text.ask} disabled={!ready} onClick={() => run(ask)} />
          )}
        </div>
      </div>
    </div>
  );
}

function lengthError(selection: string, question: string): string | undefined {
  if (selection.length > MAX_SELECTION_CHARS) return text.selectionTooLong(MAX_SELECTION_CHARS);
  return question.length > MAX_QUESTION_CHARS ? text.questionTooLong(MAX_QUESTION_CHARS) : undefined;
}
