import { Pencil, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { GateView, TodoView } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { attempt } from "../app/toasts.ts";
import { text as boardText } from "../goals/board/strings.ts";
import { TodoDialog } from "../goals/forms/TodoDialog.tsx";
import { Button, IconButton } from "../kit/Button.tsx";
import { Literal } from "../kit/Literal.tsx";
import { useEngineQuery } from "../query/hooks.ts";
import { text } from "./strings.ts";

/** The plan that a gate is about, as it is now, with what the person has added since. Each step can be edited. */
export function PlanSteps({ gate: { goal, steps = [], at } }: { gate: GateView }): ReactNode {
  const { data: status } = useEngineQuery("goal/status", { goal });
  const [editing, setEditing] = useState<{ todo?: TodoView }>();
  if (!status) return null;
  const plan = status.todos.filter(({ id, parent, since = 0 }) => steps.includes(id) || (since > at && !parent));
  const numbersOf = (ids: string[]): number[] => plan.flatMap(({ id }, index) => (ids.includes(id) ? index + 1 : []));

  return (
    // The shortcut that saves a step must not also answer the gate.
    // biome-ignore lint/a11y/noStaticElementInteractions: it only keeps the dialog's keys from the card.
    <div className="plan" onKeyDown={(event) => editing && event.key === "Enter" && event.stopPropagation()}>
      <ol>
        {plan.map((todo) => (
          <Step
            key={todo.id}
            goal={goal}
            todo={todo}
            after={numbersOf(todo.depends_on)}
            onEdit={() => setEditing({ todo })}
          />
        ))}
      </ol>
      <Button variant="quiet" icon={Plus} onClick={() => setEditing({})}>
        {text.addStep}
      </Button>
      {editing && <TodoDialog status={status} todo={editing.todo} onClose={() => setEditing(undefined)} />}
    </div>
  );
}

type StepProps = { goal: string; todo: TodoView; after: number[]; onEdit(): void };

function Step({ goal, todo, after, onEdit }: StepProps): ReactNode {
  const check = todo.proposed_check ?? todo.check;
  return (
    <li>
      <div className="plan-step">
        <div className="spacer">
          <p className="gate-subject">{todo.text}</p>
          {after.length > 0 && <p className="meta">{text.afterSteps(after)}</p>}
          {check && (
            <p className="meta gate-subject">
              {todo.proposed_check ? text.proposedCheck : text.check}
              <code>
                <Literal>{check}</Literal>
              </code>
            </p>
          )}
        </div>
        {todo.proposed_check && (
          <Button onClick={() => attempt(api["todo/decline_check"]({ goal, todo: todo.id }))}>
            {boardText.declineCheck}
          </Button>
        )}
        <IconButton icon={Pencil} label={boardText.edit(todo.text.slice(0, 60))} onClick={onEdit} />
      </div>
    </li>
  );
}
