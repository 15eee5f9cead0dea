import { describeIssues, Failure } from "../../protocol/index.ts";
import type { Tool } from "../tools/tool.ts";

/** Validates a call's arguments, correcting those mistakes of models whose meaning is clear. `note` tells the model of a guess. */
export async function parseArguments(
  tool: Tool,
  args: object,
  workdir: string,
  note: (text: string) => void,
): Promise<unknown> {
  // They write null for an argument that they leave out. A tool with a schema of its own may want the null.
  const given = Object.fromEntries(Object.entries(args).filter(([, value]) => value !== null || tool.parameters));
  const asGiven = tool.input.safeParse(given);
  if (asGiven.success) return asGiven.data;

  const { translated } = await import("../tools/other-names.ts");
  const ours = translated(tool.name, { args: given, workdir, note });
  const renamed = tool.input.safeParse(ours);
  if (renamed.success) return renamed.data;

  // They put a number, a boolean or a list in quotes.
  for (const { code, path } of renamed.error.issues) {
    const [name] = path;
    if (code === "invalid_type" && path.length === 1 && typeof name === "string") ours[name] = unquoted(ours[name]);
  }
  const last = tool.input.safeParse(ours);
  if (last.success) return last.data;
  throw new Failure("bad_input", `Invalid arguments for ${tool.name}: ${describeIssues(renamed.error)}.`);
}

function unquoted(value: unknown): unknown {
  try {
    return typeof value === "string" ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}
