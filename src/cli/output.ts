import { EXIT } from "./exit.ts";

export type Output = { json?: boolean };

export function print({ json }: Output, value: unknown, text: string): number {
  console.log(json ? JSON.stringify(value) : text);
  return EXIT.done;
}
