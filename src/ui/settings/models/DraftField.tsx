import type { ComponentProps, Dispatch, ReactNode, SetStateAction } from "react";
import { Field, Input } from "../../kit/Field.tsx";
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
