import { type ChangeEvent, useState } from "react";

type Binding = { value: string; onChange(event: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>): void };

export type Form<Name extends string> = {
  typed: Record<Name, string>;
  set(name: Name, value: string): void;
  /** The props of the field that holds this value. */
  bind(name: Name): Binding;
};

/** Holds the text of a form's fields, by name. */
export function useForm<Name extends string>(initial: Record<Name, string>): Form<Name> {
  const [typed, setTyped] = useState(initial);
  const set = (name: Name, value: string): void => setTyped((now) => ({ ...now, [name]: value }));
  return { typed, set, bind: (name) => ({ value: typed[name], onChange: (event) => set(name, event.target.value) }) };
}

/** One item a line, unless another separator is given. */
export function itemsOf(typed: string, separator = /\n/): string[] {
  return typed
    .split(separator)
    .map((item) => item.trim())
    .filter(Boolean);
}
