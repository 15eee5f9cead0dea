import type { Api } from "../protocol/index.ts";
import { callEngine } from "./engine.ts";
import { type Output, print, printable } from "./terminal.ts";

/** Calls the engine, and prints the result as JSON or as text. */
export async function show<Result>(
  output: Output,
  call: (api: Api) => Promise<Result>,
  format: string | ((result: Result) => string),
): Promise<number> {
  const result = await callEngine(call);
  return print(output, result ?? {}, printable(typeof format === "string" ? format : format(result)));
}

export function each<Item>(format: (item: Item) => string, none = "None."): (items: Item[]) => string {
  return (items) => items.map(format).join("\n") || none;
}
