import { type ReactNode, useState } from "react";
import type { DraftTerms, Target } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { FormDialog } from "../goals/forms/FormDialog.tsx";
import { Field } from "../kit/Field.tsx";
import { Problem } from "../kit/Problem.tsx";
import { Select } from "../kit/Select.tsx";
import { useEngineQuery } from "../query/hooks.ts";
import { readiness, text } from "./strings.ts";

/** Nothing can be allowed until the terms for the chosen window are on show. */
export function AllowDialog({ goal, onClose }: { goal: string; onClose(): void }): ReactNode {
  const { data: windows, failure: listFailure } = useEngineQuery("computer/windows", {});
  const [chosen, setChosen] = useState("");
  const target = windows?.find((window) => keyOf(window) === chosen);
  const { data, failure = listFailure } = useEngineQuery("computer/terms", target && { goal, ...target });
  const terms = data && keyOf(data) === chosen ? data : undefined;
  const labels = new Map(windows?.map((open) => [keyOf(open), `${open.application} · ${open.window}`]));
  const options = [["", text.choose] as const, ...labels].map(([value, label]) => ({ value, label }));

  return (
    <FormDialog
      title={text.allowTitle}
      action={text.allow}
      valid={terms !== undefined}
      onSubmit={async () => target && terms && api["computer/allow"]({ goal, ...target, consent: terms.consent })}
      onClose={onClose}
    >
      <Field label={text.window} hint={windows?.length === 0 && text.noWindows}>
        <Select value={chosen} options={options} onChange={setChosen} />
      </Field>
      {terms && <Terms terms={terms} />}
      {failure && <Problem failure={failure} />}
    </FormDialog>
  );
}

function keyOf({ application, window }: Target): string {
  return JSON.stringify([application, window]);
}

function Terms({ terms }: { terms: DraftTerms }): ReactNode {
  const places = terms.destinations.map(({ runtime, model, host }) =>
    model && host ? text.toModel(model, host) : text.toHost(runtime),
  );
  return (
    <>
      <dl className="goal-terms">
        <dt>{text.objective}</dt>
        <dd>{terms.objective}</dd>
        <dt>{text.may}</dt>
        <dd>{text.mayWhat}</dd>
        <dt>{text.never}</dt>
        <dd>{text.neverWhat}</dd>
        <dt>{text.stops}</dt>
        <dd>{text.stopsWhen(terms.actions, terms.minutes)}</dd>
        <dt>{text.sends}</dt>
        <dd className="tone-needs-you">{[...new Set(places)].join(" · ")}</dd>
        <dt>{text.readiness}</dt>
        <dd className={terms.readiness === "ready" ? "" : "tone-needs-you"}>{readiness[terms.readiness]}</dd>
      </dl>
      {!terms.sees_lock && <p>{text.blindToLock}</p>}
    </>
  );
}
