import type { ComponentProps, ReactNode } from "react";
import { Field, Input } from "../../kit/Field.tsx";
import { parseAmount, parseCount } from "../../settings/numbers.ts";
import { text as settingsText } from "../../settings/strings.ts";
import { text } from "./strings.ts";

/** Parses a number of minutes or hours: above zero, with decimals allowed. */
export function parseDuration(typed: string): number | undefined {
  return parseCount(typed) ?? (parseAmount(typed) || undefined);
}

type NumberFieldProps = ComponentProps<typeof Input> & {
  label: string;
  hint?: string;
  value: string;
  /** Accepts only whole numbers. */
  whole?: boolean;
};

/** A field for a positive number. It may be left empty if it has a placeholder, which says what empty means. */
export function NumberField({ label, hint, whole, ...input }: NumberFieldProps): ReactNode {
  const isValid = (whole ? parseCount : parseDuration)(input.value) || (input.placeholder && !input.value.trim());
  const message = whole ? settingsText.notACount : text.notASpan;
  return (
    <Field label={label} hint={hint} error={isValid ? undefined : message}>
      <Input inputMode={whole ? "numeric" : "decimal"} {...input} />
    </Field>
  );
}

export function isDurationOrEmpty(typed: string): boolean {
  return typed.trim() === "" || parseDuration(typed) !== undefined;
}
