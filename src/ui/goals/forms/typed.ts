import { type ChangeEvent, useState } from "react";

type Binding = { value: string; onChange(event: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>): void };

type Typed<Name extends string> = {
  typed: Record<Name, string>;
  set(name: Name, value: string): void;
  /** The props of the field that holds this value. */
  bind(name: Name): Binding;
};

/** A form's fields as they are typed. */
export function useTyped<Name extends string>(initial: Record<Name, string>): Typed<Name> {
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
