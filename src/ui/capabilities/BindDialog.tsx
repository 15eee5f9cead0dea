import { type ReactNode, useState } from "react";
import type { BindingView, ExtensionView } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { FormDialog } from "../goals/forms/FormDialog.tsx";
import { Field } from "../kit/Field.tsx";
import { Select } from "../kit/Select.tsx";
import { effects, shortRevision, text } from "./strings.ts";

type BindProps = { goal: string; extensions: ExtensionView[]; bindings: BindingView[]; onClose(): void };

/** Gives a goal a capability. Only what is bound starts ticked, and it binds the revision shown when the dialog opened. */
export function BindDialog({ goal, extensions, bindings, onClose }: BindProps): ReactNode {
  const [offers] = useState(() =>
    extensions.flatMap(({ id: extension, revision, capabilities }) =>
      capabilities.map((capability) => ({
        ...capability,
        extension,
        revision,
        label: `${capability.id} · ${extension}`,
      })),
    ),
  );
  const [chosen, setChosen] = useState<string>();
  const [ticked, setOperations] = useState<string[]>();
  const offer = offers.find(({ label }) => label === chosen) ?? offers[0];
  if (!offer) return null;
  const { id: capability, extension, revision } = offer;
  const bound = bindings.find((each) => each.capability === capability && each.extension === extension)?.operations;
  const operations = ticked ?? offer.operations.map(({ id }) => id).filter((id) => bound?.includes(id));

  function choose(label: string): void {
    setChosen(label);
    setOperations(undefined);
  }

  function toggle(id: string): void {
    setOperations(operations.includes(id) ? operations.filter((other) => other !== id) : [...operations, id]);
  }

  return (
    <FormDialog
      title={text.addTitle}
      action={text.bind}
      valid={operations.length > 0}
      onSubmit={() => api["capability/bind"]({ goal, capability, operations, extension, revision, only: true })}
      onClose={onClose}
    >
      <Field label={text.capability} hint={text.pinned(shortRevision(revision))}>
        <Select value={offer.label} options={offers.map(({ label }) => ({ value: label, label }))} onChange={choose} />
      </Field>
      <div className="operations">
        {offer.operations.map(({ id, effect }) => (
          <label key={id} className="goal-choice">
            <input type="checkbox" checked={operations.includes(id)} onChange={() => toggle(id)} />
            <span className="mono">{id}</span>
            <span className={effect === "write" ? "meta tone-needs-you" : "meta"}>{effects[effect]}</span>
          </label>
        ))}
      </div>
    </FormDialog>
  );
}
