import type { ReactNode } from "react";
import type { Question } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { attempt } from "../app/toasts.ts";
import { Button } from "../kit/Button.tsx";
import { Input } from "../kit/Field.tsx";
import { pressed } from "../kit/keys.ts";
import { Markdown } from "../kit/Markdown.tsx";
import { createStore, perKey, useStore } from "../store.ts";
import { Card } from "./Card.tsx";
import { text } from "./strings.ts";

/** Each question's half-typed answer, kept while the person looks at another session. */
const draftAnswerOf = perKey(() => createStore(""));

export function QuestionCard({ need, question }: { need: string; question: Question }): ReactNode {
  const typed = useStore(draftAnswerOf(need));

  function answer(words: string): void {
    if (words.trim()) void attempt(api["need/answer"]({ need, text: words }));
  }

  return (
    <Card title={text.question}>
      <div className="card-question">
        <Markdown>{question.question}</Markdown>
        {[...new Set(question.options)].map((option) => (
          <button key={option} type="button" className="card-option" onClick={() => answer(option)}>
            {option}
          </button>
        ))}
      </div>
      <div className="card-actions">
        <Input
          aria-label={text.ownAnswer}
          placeholder={text.ownAnswer}
          value={typed}
          onChange={(event) => draftAnswerOf(need).set(event.target.value)}
          onKeyDown={(event) => pressed(event, "Enter") && answer(typed)}
        />
        <Button size="large" variant="primary" disabled={!typed.trim()} onClick={() => answer(typed)}>
          {text.answer}
        </Button>
      </div>
    </Card>
  );
}
