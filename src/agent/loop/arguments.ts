import { Failure } from "../../protocol/failure.ts";
import { describeIssues } from "../../protocol/issues.ts";
import type { Tool } from "../tools/tool.ts";

/** Validates a call's arguments, correcting two common mistakes of models whose meaning is unambiguous. */
export function parseArguments(tool: Tool, args: object): unknown {
  // They write null for an argument that they leave out. A tool with a schema of its own may want the null.
  const given = Object.fromEntries(Object.entries(args).filter(([, value]) => value !== null || tool.parameters));
  const first = tool.input.safeParse(given);
  if (first.success) return first.data;

  // They put a number, a boolean or a list in quotes.
  for (const { code, path } of first.error.issues) {
    const [name] = path;
    if (code === "invalid_type" && path.length === 1 && typeof name === "string") given[name] = unquoted(given[name]);
  }
  const second = tool.input.safeParse(given);
  if (second.success) return second.data;
  throw new Failure("bad_input", `Invalid arguments for ${tool.name}: ${describeIssues(first.error)}.`);
}

function unquoted(value: unknown): unknown {
  try {
    return typeof value === "string" ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}
