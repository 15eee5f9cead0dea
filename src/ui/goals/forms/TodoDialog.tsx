import { type ReactNode, useState } from "react";
import type { GoalStatus, TodoView } from "../../../protocol/index.ts";
import { api } from "../../api.ts";
import { Field } from "../../kit/Field.tsx";
import { Select } from "../../kit/Select.tsx";
import { Dependencies } from "./Dependencies.tsx";
import { FormDialog, Lines } from "./FormDialog.tsx";
import { useForm } from "./form.ts";
import { isDurationOrEmpty, NumberField, parseDuration } from "./NumberField.tsx";
import { text } from "./strings.ts";

const ANY_AGENT = "*";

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
  const [minutesLeft] = useState(() => minutesUntil(todo?.monitor?.expires_at));
  const { typed, set, bind } = useForm({
    text: todo?.text ?? "",
    check: todo?.check ?? "",
    priority: String(todo?.priority ?? 2),
    agent: todo?.agent ?? ANY_AGENT,
    every: String(todo?.monitor?.every_minutes ?? ""),
    lasting: minutesLeft,
  });

  const every_minutes = parseDuration(typed.every);
  const lacksCheck = Boolean(every_minutes ?? todo?.monitor) && !typed.check.trim();
  const hasTimes = every_minutes ? isDurationOrEmpty(typed.lasting) : !todo?.monitor && isDurationOrEmpty(typed.every);

  function save(): Promise<unknown> {
    const common = { goal, priority: Number(typed.priority) };
    const check = typed.check.trim() || undefined;
    const agent = typed.agent === ANY_AGENT ? undefined : typed.agent;
    if (!todo) {
      const monitor = every_minutes && { every_minutes, for_minutes: parseDuration(typed.lasting) };
      return api["todo/add"]({ ...common, ...monitor, text: typed.text, check, agent, depends_on });
    }
    // Sends only changed fields: a text or check reopens the todo, and the agent may have added dependencies meanwhile.
    return api["todo/edit"]({
      ...common,
      todo: todo.id,
      every_minutes,
      for_minutes: typed.lasting === minutesLeft ? undefined : (parseDuration(typed.lasting) ?? null),
      agent: agent === todo.agent ? undefined : (agent ?? null),
      depends_on: depends_on === todo.depends_on ? undefined : depends_on,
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
      valid={typed.text.trim() !== "" && hasTimes && !lacksCheck}
      other={remove}
      onSubmit={save}
      onClose={onClose}
    >
      <Field label={text.todo}>
        <Lines {...bind("text")} />
      </Field>
      <Field label={text.check} hint={text.checkHint} error={lacksCheck ? text.monitorNeedsCheck : undefined}>
        <Lines className="mono goal-short" {...bind("check")} />
      </Field>
      <div className="goal-form-row">
        <Field label={text.priority}>
          <Select value={typed.priority} options={priorities} onChange={(value) => set("priority", value)} />
        </Field>
        {status.agents.length > 1 && (
          <Field label={text.agent}>
            <Select value={typed.agent} options={agents} onChange={(value) => set("agent", value)} />
          </Field>
        )}
      </div>
      {(!todo || todo.monitor) && (
        <div className="goal-form-row">
          <NumberField label={text.every} placeholder={todo ? undefined : text.once} {...bind("every")} />
          <NumberField label={text.lasting} placeholder={text.forEver} disabled={!every_minutes} {...bind("lasting")} />
        </div>
      )}
      <Dependencies
        others={status.todos.filter(({ id }) => id !== todo?.id)}
        chosen={depends_on}
        onChange={setDependencies}
      />
    </FormDialog>
  );
}

function minutesUntil(time: number | undefined): string {
  return time === undefined ? "" : String(Math.max(1, Math.ceil((time - Date.now()) / 60_000)));
}
