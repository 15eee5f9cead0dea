import { FileText, MessageSquare, ScanSearch } from "lucide-react";
import type { ReactNode } from "react";
import { EXPLAIN_THREAD, type Explanation, recordId } from "../../protocol/index.ts";
import { showConversation, showLedger } from "../app/navigation.ts";
import { Button, IconButton } from "../kit/Button.tsx";
import { CopyButton } from "../kit/CopyButton.tsx";
import { Markdown } from "../kit/Markdown.tsx";
import { Problem } from "../kit/Problem.tsx";
import { text } from "./strings.ts";

export function ExplanationView({ explanation, query }: { explanation: Explanation; query: string }): ReactNode {
  const { id, selection, question, state, answer, answer_id, sources, failure } = explanation;
  const holdsQuery = query !== "" && selection.toLowerCase().includes(query.toLowerCase());
  return (
    <article className="explanation" data-ids={`${id} ${answer_id ?? ""}`}>
      <div className="explanation-asked">
        {selection && (
          <blockquote className={holdsQuery ? "explain-quote" : "explain-quote clamp"}>{selection}</blockquote>
        )}
        {question && <p>{question}</p>}
      </div>
      {state === "running" && <p className="meta tone-working">{text.running}</p>}
      {state === "stopped" && <p className="meta">{text.stopped}</p>}
      {failure && <Problem failure={failure} />}
      {answer && <Markdown>{answer}</Markdown>}
      {answer && (
        <footer>
          <ul aria-label={text.sources}>
            {sources.map((source) => (
              <li key={source}>
                <Source source={source} />
              </li>
            ))}
          </ul>
          <CopyButton value={answer} />
          {answer_id && (
            <IconButton
              icon={ScanSearch}
              label={text.request}
              onClick={() => showLedger({ requestBehind: answer_id, thread: EXPLAIN_THREAD })}
            />
          )}
        </footer>
      )}
    </article>
  );
}

function Source({ source }: { source: string }): ReactNode {
  if (recordId.safeParse(source).success) {
    return (
      <Button variant="quiet" icon={MessageSquare} className="explain-source" onClick={() => showConversation(source)}>
        {text.message(source)}
      </Button>
    );
  }
  return (
    <span className="explain-source" title={source}>
      <FileText />
      <code className="truncate">{source}</code>
    </span>
  );
}
