import { type ReactNode, useState } from "react";
import type { AgentView } from "../../../protocol/index.ts";
import { isAcp } from "../../../protocol/index.ts";
import { api } from "../../api.ts";
import { Field } from "../../kit/Field.tsx";
import { Select } from "../../kit/Select.tsx";
import { useEngineQuery } from "../../query/hooks.ts";
import { RuntimeField } from "../../runtimes/RuntimeField.tsx";
import { text as goalText } from "../strings.ts";
import { FormDialog } from "./FormDialog.tsx";
import { text } from "./strings.ts";

/** The only way that an agent's runtime or model changes. */
export function RebindDialog({ goal, agent, onClose }: { goal: string; agent: AgentView; onClose(): void }): ReactNode {
  const { data: view } = useEngineQuery("settings/get", {});
  const environment = view?.environment ? [{ ...view.environment, name: "environment" }] : [];
  const options = [...environment, ...(view?.profiles ?? [])].map(({ name, model }) => ({
    value: name,
    label: name === model ? name : `${name} · ${model}`,
  }));
  const bound = agent.profile?.name ?? environment[0]?.name ?? view?.profile;
  const [profile, setProfile] = useState(options.find(({ value }) => value === bound)?.value ?? "");
  const [runtime, setRuntime] = useState(agent.runtime);
  const [afresh, setAfresh] = useState(false);
  const workspace = useEngineQuery("goal/terms", { goal }).data?.workspace;
  const moves = runtime !== agent.runtime;

  const rebind = (): Promise<unknown> =>
    api["goal/rebind"]({
      goal,
      agent: agent.id,
      runtime,
      profile: isAcp(runtime) ? undefined : profile,
      new_session: afresh,
    });
  return (
    <FormDialog
      title={goalText.rebind}
      action={text.rebind}
      valid={isAcp(runtime) || profile !== ""}
      onSubmit={rebind}
      onClose={onClose}
    >
      <p>{text.rebindWhy(agent.id)}</p>

      <RuntimeField value={runtime} workspace={workspace} onChange={setRuntime} />
      {!isAcp(runtime) && (
        <Field label={text.model}>
          <Select value={profile} options={options} onChange={setProfile} />
        </Field>
      )}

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
