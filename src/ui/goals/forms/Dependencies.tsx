import { X } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useState } from "react";
import type { TodoView } from "../../../protocol/index.ts";
import { Button, IconButton } from "../../kit/Button.tsx";
import { Field, Input } from "../../kit/Field.tsx";
import { pressed } from "../../kit/keys.ts";
import { text } from "./strings.ts";

const SUGGESTED = 5;

type DependenciesProps = { others: TodoView[]; chosen: string[]; onChange(ids: string[]): void };

/** Picks the todos that must come first, by searching their text. */
export function Dependencies({ others, chosen, onChange }: DependenciesProps): ReactNode {
  const [query, setQuery] = useState("");
  const wanted = query.trim().toLowerCase();
  const found = others.filter(
    (todo) => wanted && !chosen.includes(todo.id) && todo.text.toLowerCase().includes(wanted),
  );

  function add(id: string): void {
    onChange([...chosen, id]);
    setQuery("");
  }

  /** Enter picks the todo that was searched for, instead of submitting the form without it. */
  function addFirst(event: KeyboardEvent): void {
    if (!wanted || !pressed(event, "Enter")) return;
    event.preventDefault();
    if (found[0]) add(found[0].id);
  }

  return (
    <div className="goal-dependencies">
      <Field label={text.dependsOn}>
        <Input
          placeholder={text.findTodo}
          value={query}
          onChange={(event) => setQuery(event.target.value)}
          onKeyDown={addFirst}
        />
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
