import type { Api } from "../protocol/methods.ts";
import { ask } from "./goal-engine.ts";
import { type Output, print } from "./output.ts";
import { printable } from "./terminal.ts";

/** Asks the engine, and prints its answer as JSON or in words. */
export async function show<Result>(
  output: Output,
  call: (api: Api) => Promise<Result>,
  words: string | ((result: Result) => string),
): Promise<number> {
  const result = await ask(call);
  return print(output, result ?? {}, printable(typeof words === "string" ? words : words(result)));
}

export function each<Item>(words: (item: Item) => string, none = "None."): (items: Item[]) => string {
  return (items) => items.map(words).join("\n") || none;
}
