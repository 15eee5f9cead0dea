import type { ComponentProps, Dispatch, ReactNode, SetStateAction } from "react";
import { Field, Input } from "../../kit/Field.tsx";
import { Select } from "../../kit/Select.tsx";
import type { Draft, FieldErrors } from "./draft.ts";

export type DraftProps = { draft: Draft; errors: FieldErrors; onChange: Dispatch<SetStateAction<Draft>> };

type DraftFieldProps = DraftProps & { name: keyof Draft; label: string; hint?: string } & Pick<
    ComponentProps<"input">,
    "type" | "list" | "placeholder"
  >;

export function DraftField({ draft, errors, onChange, name, label, hint, ...input }: DraftFieldProps): ReactNode {
  return (
    <Field label={label} hint={hint} error={errors[name]}>
      <Input {...input} value={draft[name]} onChange={(event) => onChange({ ...draft, [name]: event.target.value })} />
    </Field>
  );
}

type DraftSelectProps = DraftProps & {
  name: "api" | "effort" | "images";
  label: string;
  names: Record<string, string>;
};

/** `names` has a label for each value. */
export function DraftSelect({ draft, onChange, name, label, names }: DraftSelectProps): ReactNode {
  const options = Object.entries(names).map(([value, each]) => ({ value, label: each }));
  return (
    <Field label={label}>
      <Select value={draft[name]} options={options} onChange={(value) => onChange({ ...draft, [name]: value })} />
    </Field>
  );
}
