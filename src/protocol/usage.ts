import type { Usage } from "./chat.ts";

export const NO_USAGE: Usage = { input: 0, cached: 0, output: 0 };

export function addUsage(a: Usage, b: Usage): Usage {
  const sum = { input: a.input + b.input, cached: a.cached + b.cached, output: a.output + b.output };
  return a.estimated || b.estimated ? { ...sum, estimated: true } : sum;
}
