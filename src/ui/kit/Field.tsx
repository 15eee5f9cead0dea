import { Field as Base } from "@base-ui/react/field";
import type { ComponentProps, ReactNode } from "react";
import "./forms.css";

type FieldProps = { label: string; hint?: ReactNode; error?: string; children: ReactNode };

/** Labels and describes the `Input` or `Select` inside it. */
export function Field({ label, hint, error, children }: FieldProps): ReactNode {
  return (
    <Base.Root className="field" invalid={Boolean(error)}>
      <Base.Label className="field-label">{label}</Base.Label>
      {children}
      {hint && <Base.Description className="meta">{hint}</Base.Description>}
      <Base.Error className="meta tone-failed" match={Boolean(error)}>
        {error}
      </Base.Error>
    </Base.Root>
  );
}

export function Input({ className = "", ...rest }: ComponentProps<"input">): ReactNode {
  return <Base.Control className={`input ${className}`} spellCheck={false} autoComplete="off" {...rest} />;
}
