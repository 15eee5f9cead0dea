import { hash } from "node:crypto";
import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod";
import { asks, READ } from "../../policy/index.ts";
import { startOf } from "../context/clip.ts";
import { defineTool, type Tool } from "../tools/tool.ts";
import type { AvailableTool } from "./client.ts";

const MAX_NAME_CHARS = 64;
const MAX_DESCRIPTION_CHARS = 2000;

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
  const { $schema, ...schema } = tool.inputSchema;
  return {
    description: startOf(tool.description ?? tool.name, MAX_DESCRIPTION_CHARS),
    input,
    // Some model services refuse an object without `properties`.
    parameters: { ...schema, properties: schema.properties ?? {} },
  };
}

function toolOf(name: string, { server, tool, isReadOnly, call, mask }: AvailableTool): Tool {
  return defineTool({
    name,
    ...describeMcpTool(tool),
    // A tool is read-only if the person's configuration says so. The server's own `readOnlyHint` is not trusted.
    effect: () => (isReadOnly ? READ : { ...asks("mcp_tool", `${server}/${tool.name}`), command: [name] }),
    async run(args, { signal }) {
      const result = await call(args, signal);
      return { text: mask(textOf(result)), failed: result.isError };
    },
  });
}

export function textOf({ content, structuredContent }: CallToolResult): string {
  if (content.length === 0 && structuredContent) return JSON.stringify(structuredContent);
  return content.map(describeBlock).join("\n");
}

function describeBlock(block: ContentBlock): string {
  switch (block.type) {
    case "text":
      return block.text;
    case "resource_link":
      return `[Resource ${block.name}: ${block.uri}]`;
    case "resource":
      return "text" in block.resource ? block.resource.text : `[${block.resource.uri} is binary, and is left out.]`;
    default:
      return `[Content of type ${block.mimeType} is left out.]`;
  }
}
