import { Plus } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import type { EvidenceView, GoalStatus, TodoView } from "../../../protocol/index.ts";
import { formatCount } from "../../i18n/format.ts";
import { Button } from "../../kit/Button.tsx";
import { Input } from "../../kit/Field.tsx";
import { useNow } from "../../session/activity.ts";
import { TodoDialog } from "../forms/TodoDialog.tsx";
import { ShowMore } from "../ShowMore.tsx";
import { shownState, states } from "../state-strings.ts";
import { text } from "./strings.ts";
import { TodoCard } from "./TodoCard.tsx";
import "./board.css";

const SHOWN_PER_COLUMN = 6;

const COLUMNS = ["needsYou", "working", "queued", "verified"] as const;
type Column = (typeof COLUMNS)[number];

/** A todo that the agent has only reported as done still waits for its check, so it is not in the verified column. */
const COLUMN_OF: Record<TodoView["status"], Column> = {
  blocked: "needsYou",
  review: "needsYou",
  running: "working",
  reported: "working",
  open: "queued",
  scheduled: "queued",
  done: "verified",
};

function todosIn(column: Column, todos: TodoView[]): TodoView[] {
  const own = todos.filter(({ status }) => COLUMN_OF[status] === column);
  if (column === "verified") return own.reverse();
  return own.sort((a, b) => Number(b.status === "running") - Number(a.status === "running") || a.priority - b.priority);
}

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
        {(query || status.todos.length > 2 * SHOWN_PER_COLUMN) && (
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
        {COLUMNS.map((column) => {
          const own = todosIn(column, found);
          const title = column === "verified" && shownState(status) === "undone" ? states.undone : text[column];
          return (
            <section key={column} className="board-column" aria-label={title}>
              <h3 className="meta">
                {title} <span>{formatCount(own.length)}</span>
              </h3>
              <ShowMore items={own} first={SHOWN_PER_COLUMN}>
                {card}
              </ShowMore>
            </section>
          );
        })}
      </div>
      {query && found.length === 0 && <p className="meta">{text.noneFound}</p>}
      {editing && <TodoDialog status={status} todo={editing.todo} onClose={() => setEditing(undefined)} />}
    </section>
  );
}
