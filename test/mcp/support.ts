import { resolve } from "node:path";
import { onTestFinished } from "vitest";
import { english } from "../../src/protocol/text.ts";
import { createMcp } from "../../src/session/mcp/mcp.ts";
import { toolBench } from "../support/tool.ts";

export function node(...args) {
  return { command: process.execPath, args };
}

export function reference(name, ...args) {
  return node(resolve(`node_modules/@modelcontextprotocol/server-${name}/dist/index.js`), ...args);
}

export const UNRULY = node(resolve("test/mcp/unruly-server.js"));

/** `load` begins a turn: it asks for the tools, which the bench can then run. */
export function mcpBench(mcpServers, files = {}) {
  const tools = [];
  const bench = toolBench(tools, files, { mcpServers });
  const { config, signal } = bench.context;
  const mcp = createMcp(bench.context);
  onTestFinished(mcp.close);

  async function load() {
    const loaded = await mcp.tools(config, signal);
    tools.splice(0, tools.length, ...loaded.tools.flat());
    return {
      ...loaded,
      tools: [...tools],
      problems: loaded.problems.map(english),
      names: tools.map(({ name }) => name),
    };
  }
  return { ...bench, mcp, load };
}

export function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
