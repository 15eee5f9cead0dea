import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { GoalStatus, TodoView } from "../../../protocol/goals.ts";
import { api } from "../../api.ts";
import { Button, IconButton } from "../../kit/Button.tsx";
import { Field, Input } from "../../kit/Field.tsx";
import { Select } from "../../kit/Select.tsx";
import { parseCount } from "../../settings/numbers.ts";
import { text as settingsText } from "../../settings/strings.ts";
import { FormDialog, Lines } from "./FormDialog.tsx";
import { text } from "./strings.ts";
import { useTyped } from "./typed.ts";

const ANY_AGENT = "*";
const SUGGESTED = 5;

/** Adds a todo, or changes the one given. */
export function TodoDialog({
  status,
  todo,
  onClose,
}: {
  status: GoalStatus;
  todo?: TodoView;
  onClose(): void;
}): ReactNode {
  const goal = status.id;
  const [depends_on, setDependencies] = useState(todo?.depends_on ?? []);
  const { typed, set, bind } = useTyped({
    text: todo?.text ?? "",
    check: todo?.check ?? "",
    priority: String(todo?.priority ?? 2),
    agent: todo?.agent ?? ANY_AGENT,
    every: "",
  });

  const every_minutes = parseCount(typed.every);
  const badInterval = typed.every.trim() !== "" && every_minutes === undefined;

  function save(): Promise<unknown> {
    const common = { goal, priority: Number(typed.priority), depends_on };
    const check = typed.check.trim() || undefined;
    const agent = typed.agent === ANY_AGENT ? undefined : typed.agent;
    if (!todo) return api["todo/add"]({ ...common, text: typed.text, check, agent, every_minutes });
    // A text or a check, even the same one, reopens the work and withdraws its gates.
    return api["todo/edit"]({
      ...common,
      todo: todo.id,
      agent: agent ?? null,
      text: typed.text === todo.text ? undefined : typed.text,
      check: check === todo.check ? undefined : (check ?? null),
    });
  }

  const remove = todo && { label: text.removeTodo, run: () => api["todo/remove"]({ goal, todo: todo.id }) };
  const priorities = (["p0", "p1", "p2", "p3", "p4"] as const).map((name, index) => ({
    value: String(index),
    label: text[name],
  }));
  const agents = [
    { value: ANY_AGENT, label: text.anyAgent },
    ...status.agents.map(({ id }) => ({ value: id, label: id })),
  ];
  return (
    <FormDialog
      title={todo ? text.editTodo : text.newTodo}
      action={text.save}
      valid={typed.text.trim() !== "" && !badInterval}
      other={remove}
      onSubmit={save}
      onClose={onClose}
    >
      <Field label={text.todo}>
        <Lines {...bind("text")} />
      </Field>
      <Field label={text.check} hint={text.checkHint}>
        <Lines className="mono goal-scope" {...bind("check")} />
      </Field>
      <div className="goal-form-row">
        <Field label={text.priority}>
          <Select value={typed.priority} options={priorities} onChange={(value) => set("priority", value)} />
        </Field>
        {!todo && (
          <Field label={text.every} error={badInterval ? settingsText.notACount : undefined}>
            <Input inputMode="numeric" placeholder={text.once} {...bind("every")} />
          </Field>
        )}
        {status.agents.length > 1 && (
          <Field label={text.agent}>
            <Select value={typed.agent} options={agents} onChange={(value) => set("agent", value)} />
          </Field>
        )}
      </div>
      <Dependencies
        others={status.todos.filter(({ id }) => id !== todo?.id)}
        chosen={depends_on}
        onChange={setDependencies}
      />
    </FormDialog>
  );
}

type DependenciesProps = { others: TodoView[]; chosen: string[]; onChange(ids: string[]): void };

function Dependencies({ others, chosen, onChange }: DependenciesProps): ReactNode {
  const [query, setQuery] = useState("");
  const wanted = query.trim().toLowerCase();
  const found = others.filter(
    (todo) => wanted && !chosen.includes(todo.id) && todo.text.toLowerCase().includes(wanted),
  );

  function add(id: string): void {
    onChange([...chosen, id]);
    setQuery("");
  }

  return (
    <div className="goal-dependencies">
      <Field label={text.dependsOn}>
        <Input placeholder={text.findTodo} value={query} onChange={(event) => setQuery(event.target.value)} />
      </Field>
      {found.slice(0, SUGGESTED).map((todo) => (
        <Button key={todo.id} variant="quiet" onClick={() => add(todo.id)}>
          <span className="truncate spacer">{todo.text}</span>
        </Button>
      ))}
      {others
        .filter(({ id }) => chosen.includes(id))
        .map((todo) => (
          <p key={todo.id}>
            <span className="truncate spacer">{todo.text}</span>
            <IconButton
              icon={X}
              label={text.dropDependency}
              onClick={() => onChange(chosen.filter((id) => id !== todo.id))}
            />
          </p>
        ))}
    </div>
  );
}
