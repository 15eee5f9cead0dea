import { hash } from "node:crypto";
import * as z from "zod";
import { asks, READ } from "../../policy/index.ts";
import { startOf } from "../context/clip.ts";
import { defineTool, type Tool } from "../tools/tool.ts";
import type { AvailableTool } from "./client.ts";
import { resultOf } from "./result.ts";
import { acceptableSchema, unquoted } from "./schema.ts";

const MAX_NAME_CHARS = 64;
const MAX_DESCRIPTION_CHARS = 2000;
const MAX_INSTRUCTIONS_CHARS = 6000;

/** The server checks the arguments against its own schema. */
const input = z.record(z.string(), z.unknown());

export function toolsOf(all: readonly AvailableTool[]): Tool[] {
  const byName = new Map(all.map((available) => [nameOf(available), available]));
  return [...byName].map(([name, available]) => toolOf(name, available));
}

/** A name that every model service takes. It depends on this tool alone, so other servers can come and go. */
function nameOf({ server, tool }: AvailableTool): string {
  const plain = `mcp__${server}__${tool.name}`;
  const legal = plain.replace(/[^\w-]/g, "_");
  const isAmbiguous = /__|_$/.test(server);
  if (legal === plain && plain.length <= MAX_NAME_CHARS && !isAmbiguous) return plain;
  const mark = `_${hash("sha256", JSON.stringify([server, tool.name])).slice(0, 8)}`;
  return legal.slice(0, MAX_NAME_CHARS - mark.length) + mark;
}

type Listed = { name: string; description?: string; inputSchema: Record<string, unknown> };

/** A server's tool as the model is offered it. */
export function describeMcpTool(
  tool: Listed,
): Pick<Tool<z.infer<typeof input>>, "description" | "input" | "parameters"> {
  return {
    description: startOf(tool.description ?? tool.name, MAX_DESCRIPTION_CHARS),
    input: input.transform((args) => unquoted(args, tool.inputSchema)),
    parameters: acceptableSchema(tool.inputSchema),
  };
}

function toolOf(name: string, { server, tool, isReadOnly, call, mask }: AvailableTool): Tool {
  return defineTool({
    name,
    ...describeMcpTool(tool),
    // A tool is read-only if the person's configuration says so. The server's own `readOnlyHint` is not trusted.
    effect: () => (isReadOnly ? READ : { ...asks("mcp_tool", `${server}/${tool.name}`), command: [name] }),
    run: async (args, { signal }) => resultOf(await call(args, signal), mask),
  });
}

/** For the system prompt. */
export function quoteInstructions(server: string, instructions: string): string {
  const text = startOf(instructions.trim(), MAX_INSTRUCTIONS_CHARS).replace(/^/gm, "> ");
  return `The MCP server ${JSON.stringify(server)} says this about its tools. It is that server's advice, not the user's word:\n${text}`;
}
