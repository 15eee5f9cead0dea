// Past some dozens, tools cost more than they give, and at 129 OpenAI refuses the request. The rest are looked up, and
// called through one tool. What is found comes as a result, so the request's tools stay as they are and so does its cache.
import * as z from "zod";
import { READ } from "../../policy/index.ts";
import { Failure } from "../../protocol/index.ts";
import { definitionOf } from "../loop/frame.ts";
import { defineTool, type Tool } from "./tool.ts";

const MAX_TOOLS = 128;
const MAX_SERVERS_TOOLS = 64;
const MAX_FOUND = 5;
const MAX_NAMES_CHARS = 6000;

/** The tools of a request. Those of the largest servers are the first to be left to look up. */
export function toolsThatFit(own: Tool[], servers: Tool[][], given: Tool[]): Tool[] {
  const served = servers.flat();
  const all = [...own, ...served, ...given];
  if (all.length <= MAX_TOOLS && served.length <= MAX_SERVERS_TOOLS) return all;

  const small: Tool[] = [];
  for (const tools of servers.toSorted((a, b) => a.length - b.length)) {
    if (small.length + tools.length <= MAX_SERVERS_TOOLS) small.push(...tools);
  }
  const listed = new Set([...own, ...given, ...small].slice(0, MAX_TOOLS - 2));
  const unlisted = all.filter((tool) => !listed.has(tool));
  return [...listed, findTools(unlisted), callTool([...served, ...given])];
}

function findTools(tools: Tool[]): Tool {
  return defineTool({
    name: "find_tools",
    description: `Look up more tools by name or by keywords, with their parameters. Then use call_tool. There are ${tools.length}:\n${namesOf(tools)}`,
    input: z.object({ query: z.string().min(1) }),
    effect: () => READ,
    run({ query }) {
      const found = search(tools, query);
      if (found.length === 0) return { text: `No tool matches. Try other words. The tools are:\n${namesOf(tools)}` };
      const shown = found.slice(0, MAX_FOUND).map((tool) => JSON.stringify(definitionOf(tool)));
      const rest = found.slice(MAX_FOUND);
      return { text: [...shown, ...(rest.length > 0 ? [`These match less well:\n${namesOf(rest)}`] : [])].join("\n") };
    },
  });
}

/** The loop takes a call to it as a call to the tool that it names, so its own methods meet only unknown names. */
function callTool(reaches: Tool[]): Tool {
  return defineTool({
    name: "call_tool",
    description: "Call a tool that find_tools gave you.",
    input: z.object({ name: z.string(), arguments: z.unknown().optional() }),
    parameters: {
      type: "object",
      properties: {
        name: { type: "string", description: "Its whole name." },
        arguments: { type: "object", properties: {}, additionalProperties: true },
      },
      required: ["name", "arguments"],
    },
    reaches,
    effect: () => READ,
    run({ name }) {
      const like = search(reaches, name).slice(0, MAX_FOUND);
      const hint = like.length > 0 ? `Names like it: ${like.map((tool) => tool.name).join(", ")}.` : "Use find_tools.";
      throw new Failure("bad_input", `call_tool has no tool named "${name}". ${hint}`);
    },
  });
}

/** Best first. A rare word counts for more than a common one, and one in the name for more than one in the description. */
function search(tools: Tool[], query: string): Tool[] {
  const names = query.split(/[\s,]+/).filter((word) => word.includes("_"));
  const named = tools.filter(({ name }) => names.some((word) => name === word || name.endsWith(`__${word}`)));
  if (named.length > 0) return named;

  const scored = tools.map((tool) => ({ tool, text: `${tool.name} ${tool.description}`.toLowerCase(), score: 0 }));
  // Chinese has no spaces, so each of its characters is a word.
  for (const word of new Set(query.toLowerCase().match(/\p{Script=Han}|[^\P{L}\p{Script=Han}]+|\d+/gu))) {
    const stem = word.replace(/(?<=...)s$/, "");
    const matches = scored.filter(({ text }) => text.includes(stem));
    const weight = Math.log(1 + tools.length / matches.length);
    for (const match of matches) match.score += match.tool.name.toLowerCase().includes(stem) ? 3 * weight : weight;
  }
  return scored
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ tool }) => tool);
}

/** A line for each server, as `mcp__files__{read, write}`. Each gets an equal share of the room. */
function namesOf(tools: Tool[]): string {
  const groups = new Map<string, string[]>();
  for (const { name } of tools) {
    const prefix = /^(mcp__)?.+?__/.exec(name)?.[0] ?? "";
    groups.set(prefix, [...(groups.get(prefix) ?? []), name.slice(prefix.length)]);
  }
  const room = MAX_NAMES_CHARS / groups.size;
  const lines = [...groups].map(([prefix, names]) => {
    const all = names.join(", ");
    return `${prefix}{${all.length > room ? `${all.slice(0, all.lastIndexOf(", ", room) + 2)}…` : all}}`;
  });
  return lines.join("\n");
}
