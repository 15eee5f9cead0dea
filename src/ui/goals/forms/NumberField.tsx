import type { ComponentProps, ReactNode } from "react";
import { Field, Input } from "../../kit/Field.tsx";
import { parseAmount, parseCount } from "../../settings/numbers.ts";
import { text as settingsText } from "../../settings/strings.ts";
import { text } from "./strings.ts";

/** Minutes or hours: above zero, and not always whole. */
export function parseSpan(typed: string): number | undefined {
  return parseCount(typed) ?? (parseAmount(typed) || undefined);
}

type NumberFieldProps = ComponentProps<typeof Input> & {
  label: string;
  hint?: string;
  value: string;
  /** It holds a count, and not a span of time. */
  whole?: boolean;
};

/** It may be left empty if it has a placeholder, which says what that means. */
export function NumberField({ label, hint, whole, ...input }: NumberFieldProps): ReactNode {
  const isFine = (whole ? parseCount : parseSpan)(input.value) || (input.placeholder && !input.value.trim());
  const complaint = whole ? settingsText.notACount : text.notASpan;
  return (
    <Field label={label} hint={hint} error={isFine ? undefined : complaint}>
      <Input inputMode={whole ? "numeric" : "decimal"} {...input} />
    </Field>
  );
}

export function isSpanOrEmpty(typed: string): boolean {
  return typed.trim() === "" || parseSpan(typed) !== undefined;
}
