import { Field as Base } from "@base-ui/react/field";
import { type ReactNode, type SubmitEvent, useState } from "react";
import type { McpEntry } from "../../../protocol/index.ts";
import { api } from "../../api.ts";
import { useAction } from "../../app/calls.ts";
import { Button } from "../../kit/Button.tsx";
import { Field, Input } from "../../kit/Field.tsx";
import { Problem } from "../../kit/Problem.tsx";
import { Select } from "../../kit/Select.tsx";
import { type Draft, draftOf, entryOf, hasValidValues } from "./draft.ts";
import { text } from "./strings.ts";

/** The server being edited. A new one has no name yet. */
export type Edited = { name: string; entry: McpEntry };

type Binding = { value: string; onChange(event: { target: { value: string } }): void };

export function ServerForm({ name, entry, onDone }: Edited & { onDone(): void }): ReactNode {
  const [draft, setDraft] = useState(() => draftOf(name, entry));
  const { busy, failure, run } = useAction();
  const isNew = name === "";
  const isProgram = draft.kind === "program";
  const valid = draft.name.trim() && draft.target.trim() && hasValidValues(draft);

  function bind(field: Exclude<keyof Draft, "kind">): Binding {
    return { value: draft[field], onChange: ({ target }) => setDraft({ ...draft, [field]: target.value }) };
  }

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    void run(() => api["mcp/save"]({ name: draft.name, entry: entryOf(draft, entry), replace: !isNew }).then(onDone));
  }

  return (
    <form className="settings-form" onSubmit={submit} noValidate>
      <div className="reach-fields">
        <div className="mcp-pair">
          <Field label={text.name}>
            <Input autoFocus={isNew} disabled={!isNew} {...bind("name")} />
          </Field>
          <Field label={text.kind}>
            <Select<Draft["kind"]>
              value={draft.kind}
              options={(["program", "remote"] as const).map((value) => ({ value, label: text[value] }))}
              onChange={(kind) => setDraft({ ...draft, kind })}
            />
          </Field>
        </div>
        <Field label={isProgram ? text.command : text.url}>
          <Input className="mono" autoFocus={!isNew} placeholder={isProgram ? "npx" : "https://"} {...bind("target")} />
        </Field>
        {isProgram && (
          <Field label={text.args} hint={text.argsHint}>
            <Lines {...bind("args")} />
          </Field>
        )}
        <Field
          label={isProgram ? text.env : text.headers}
          hint={text.valuesHint}
          error={hasValidValues(draft) ? undefined : text.badValues}
        >
          <Lines {...bind("values")} />
        </Field>
        <Field label={text.readOnly} hint={text.readOnlyHint}>
          <Input className="mono" {...bind("readOnly")} />
        </Field>
      </div>
      {failure && <Problem failure={failure} />}
      <footer>
        <span className="spacer" />
        <Button size="large" onClick={onDone}>
          {text.cancel}
        </Button>
        <Button type="submit" variant="primary" size="large" disabled={!valid || busy}>
          {text.save}
        </Button>
      </footer>
    </form>
  );
}

function Lines(binding: Binding): ReactNode {
  return <Base.Control render={<textarea />} className="input mono" spellCheck={false} {...binding} />;
}
