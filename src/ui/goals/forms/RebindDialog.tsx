import { type ReactNode, useState } from "react";
import type { AgentView } from "../../../protocol/goals.ts";
import type { RuntimeKind } from "../../../protocol/runtimes.ts";
import { api } from "../../api.ts";
import { useAnswer } from "../../app/calls.ts";
import { settings } from "../../app/directory.ts";
import { Field } from "../../kit/Field.tsx";
import { Select } from "../../kit/Select.tsx";
import { useStore } from "../../store.ts";
import { runtimes } from "../state-strings.ts";
import { text as goalText } from "../strings.ts";
import { FormDialog } from "./FormDialog.tsx";
import { text } from "./strings.ts";

/** The only way that an agent's runtime or model changes. */
export function RebindDialog({ goal, agent, onClose }: { goal: string; agent: AgentView; onClose(): void }): ReactNode {
  const view = useStore(settings);
  const environment = view?.environment ? [{ ...view.environment, name: "environment" }] : [];
  const options = [...environment, ...(view?.profiles ?? [])].map(({ name, model }) => ({
    value: name,
    label: name === model ? name : `${name} · ${model}`,
  }));
  const bound = agent.profile?.name ?? environment[0]?.name ?? view?.profile;
  const [profile, setProfile] = useState(options.find(({ value }) => value === bound)?.value ?? "");
  const [runtime, setRuntime] = useState(agent.runtime);
  const [afresh, setAfresh] = useState(false);
  const moves = runtime !== agent.runtime;

  const rebind = (): Promise<unknown> =>
    api["goal/rebind"]({ goal, agent: agent.id, runtime, profile, new_session: afresh });
  return (
    <FormDialog title={goalText.rebind} action={text.rebind} valid={profile !== ""} onSubmit={rebind} onClose={onClose}>
      <p>{text.rebindWhy(agent.id)}</p>
      <div className="goal-form-row">
        <RuntimeField value={runtime} onChange={setRuntime} />
        <Field label={text.model}>
          <Select value={profile} options={options} onChange={setProfile} />
        </Field>
      </div>
      <label className="goal-choice">
        <input
          type="checkbox"
          checked={afresh || moves}
          disabled={moves}
          onChange={(event) => setAfresh(event.target.checked)}
        />
        {text.newSession}
      </label>
    </FormDialog>
  );
}

export function RuntimeField({
  value,
  onChange,
}: {
  value: RuntimeKind;
  onChange(kind: RuntimeKind): void;
}): ReactNode {
  const { value: known = [] } = useAnswer("runtime/list", {});
  const chosen = known.find(({ kind }) => kind === value);
  const kinds = chosen ? known.map(({ kind }) => kind) : [value];
  return (
    <Field label={text.runtime} error={chosen?.ready === false ? chosen.message : undefined}>
      <Select
        value={value}
        options={kinds.map((kind) => ({ value: kind, label: runtimes[kind] }))}
        onChange={onChange}
      />
    </Field>
  );
}
