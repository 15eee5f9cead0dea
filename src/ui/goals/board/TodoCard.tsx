import { Pencil } from "lucide-react";
import type { ReactNode } from "react";
import type { EvidenceView, GoalState, GoalStatus, Standing, TodoView } from "../../../protocol/index.ts";
import { api } from "../../api.ts";
import { attempt } from "../../app/toasts.ts";
import { formatAge } from "../../i18n/format.ts";
import { Button, IconButton } from "../../kit/Button.tsx";
import { Literal } from "../../kit/Literal.tsx";
import { Mark } from "../marks.tsx";
import { shownState, standings } from "../state-strings.ts";
import { text } from "./strings.ts";

const MARKS: Record<Exclude<TodoView["status"], "done">, GoalState | Standing> = {
  open: "ready",
  scheduled: "waiting",
  blocked: "needs_you",
  running: "running",
  review: "reported",
  reported: "reported",
};

/** `blockers` are the todos that it still waits for, and `last` is its latest evidence. */
type TodoCardProps = {
  goal: GoalStatus;
  todo: TodoView;
  blockers: TodoView[];
  last?: EvidenceView;
  now: number;
  onEdit(): void;
};

export function TodoCard(props: TodoCardProps): ReactNode {
  const { goal, todo, onEdit } = props;
  const { status, check, proposed_check, monitor } = todo;
  const standing = shownState(goal) === "undone" ? "undone" : (todo.done_by ?? "reported");
  const mark = status === "done" ? standing : MARKS[status];
  const editable = status !== "done" && status !== "running";
  const notes = notesOn(props);
  return (
    <article className="todo" data-mark={mark}>
      <Mark of={mark} />
      <div>
        <p className="todo-text clamp" title={todo.text}>
          {todo.text}
        </p>
        {check && (
          <code className="meta">
            <Literal>{check}</Literal>
          </code>
        )}
        {monitor && <p className="meta">{text.monitor(monitor.every_minutes, monitor.expires_at)}</p>}
        {notes.length > 0 && <p className="meta">{notes.join(" · ")}</p>}
        {proposed_check && editable && <ProposedCheck goal={goal.id} todo={todo.id} check={proposed_check} />}
      </div>
      {editable && <IconButton icon={Pencil} label={text.edit(todo.text.slice(0, 60))} onClick={onEdit} />}
    </article>
  );
}

function notesOn({ goal, todo, blockers, last, now }: TodoCardProps): string[] {
  const { status, done_by, failures, due_at, since = goal.created_at } = todo;
  const age = formatAge(now - Math.max(since, last?.at ?? 0));
  const [blocker] = blockers;
  const unchecked = status === "open" && !todo.check && !todo.parent && !goal.check;
  const notes = [
    done_by && shownState(goal) !== "undone" && standings[done_by],
    (status === "reported" || status === "review") && standings.reported,
    goal.agents.length > 1 && (todo.agent ?? last?.agent),
    blocker && text.after(blocker.text.slice(0, 40), blockers.length - 1),
    status !== "done" && failures > 0 && text.failures(failures),
    status === "scheduled" && !blocker && due_at !== undefined && text.due(due_at),
    unchecked && text.unchecked,
    age !== "" && age,
  ];
  return notes.filter((note) => typeof note === "string");
}

function ProposedCheck(proposal: { goal: string; todo: string; check: string }): ReactNode {
  return (
    <div className="todo-proposal">
      <p className="meta">{text.proposed}</p>
      <code>
        <Literal>{proposal.check}</Literal>
      </code>
      <Button onClick={() => attempt(api["todo/accept_check"](proposal))}>{text.acceptCheck}</Button>
      <Button
        variant="quiet"
        onClick={() => attempt(api["todo/decline_check"]({ goal: proposal.goal, todo: proposal.todo }))}
      >
        {text.declineCheck}
      </Button>
    </div>
  );
}
