import { Plus } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import type { EvidenceView, GoalStatus, TodoView } from "../../../protocol/goals.ts";
import { formatCount } from "../../i18n/format.ts";
import { Button } from "../../kit/Button.tsx";
import { Input } from "../../kit/Field.tsx";
import { useNow } from "../../session/activity.ts";
import { TodoDialog } from "../forms/TodoDialog.tsx";
import { Some } from "../Some.tsx";
import { LANES, todosIn } from "./lanes.ts";
import { text } from "./strings.ts";
import { TodoCard } from "./TodoCard.tsx";
import "./board.css";

const SHOWN_IN_A_LANE = 6;

export function Board({ status, evidence }: { status: GoalStatus; evidence: EvidenceView[] }): ReactNode {
  const [editing, setEditing] = useState<{ todo?: TodoView }>();
  const [query, setQuery] = useState("");
  const now = useNow(60_000);
  const todos = useMemo(() => new Map(status.todos.map((todo) => [todo.id, todo])), [status.todos]);
  const lastEvidence = useMemo(() => new Map(evidence.map((each) => [each.todo, each])), [evidence]);
  const found = status.todos.filter((todo) => todo.text.toLowerCase().includes(query.trim().toLowerCase()));

  function card(todo: TodoView): ReactNode {
    const blockers = todo.depends_on
      .flatMap((id) => todos.get(id) ?? [])
      .filter(({ status }) => status !== "done" && status !== "reported");
    return (
      <TodoCard
        key={todo.id}
        goal={status}
        todo={todo}
        blockers={blockers}
        last={lastEvidence.get(todo.id)}
        now={now}
        onEdit={() => setEditing({ todo })}
      />
    );
  }

  return (
    <section className="goal-section" aria-label={text.board}>
      <header>
        <h2 className="spacer">{text.board}</h2>
        {(query || status.todos.length > 2 * SHOWN_IN_A_LANE) && (
          <Input
            type="search"
            className="board-filter"
            aria-label={text.filter}
            placeholder={text.filter}
            value={query}
            onChange={(event) => setQuery(event.target.value)}
          />
        )}
        <Button variant="quiet" icon={Plus} onClick={() => setEditing({})}>
          {text.add}
        </Button>
      </header>
      <div className="board">
        {LANES.map((lane) => {
          const own = todosIn(lane, found);
          return (
            <section key={lane} className="lane" aria-label={text[lane]}>
              <h3 className="meta">
                {text[lane]} <span>{formatCount(own.length)}</span>
              </h3>
              <Some items={own} first={SHOWN_IN_A_LANE}>
                {card}
              </Some>
            </section>
          );
        })}
      </div>
      {query && found.length === 0 && <p className="meta">{text.noneFound}</p>}
      {editing && <TodoDialog status={status} todo={editing.todo} onClose={() => setEditing(undefined)} />}
    </section>
  );
}
