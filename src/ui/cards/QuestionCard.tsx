import type { ReactNode } from "react";
import type { Question } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { attempt } from "../app/toasts.ts";
import { Button } from "../kit/Button.tsx";
import { Input } from "../kit/Field.tsx";
import { pressed } from "../kit/keys.ts";
import { Markdown } from "../kit/Markdown.tsx";
import { useStore } from "../store.ts";
import { Card, typedIn } from "./Card.tsx";
import { ScrollBox } from "./ScrollBox.tsx";
import { text } from "./strings.ts";

export function QuestionCard({ need, question }: { need: string; question: Question }): ReactNode {
  const typed = useStore(typedIn(need));

  function answer(words: string): void {
    if (words.trim()) void attempt(api["need/answer"]({ need, text: words }));
  }

  return (
    <Card title={text.question}>
      <ScrollBox className="card-question">
        <Markdown>{question.question}</Markdown>
        {[...new Set(question.options)].map((option) => (
          <button key={option} type="button" className="card-option" onClick={() => answer(option)}>
            {option}
          </button>
        ))}
      </ScrollBox>
      <div className="card-actions">
        <Input
          aria-label={text.ownAnswer}
          placeholder={text.ownAnswer}
          value={typed}
          onChange={(event) => typedIn(need).set(event.target.value)}
          onKeyDown={(event) => pressed(event, "Enter") && answer(typed)}
        />
        <Button size="large" variant="primary" disabled={!typed.trim()} onClick={() => answer(typed)}>
          {text.answer}
        </Button>
      </div>
    </Card>
  );
}
