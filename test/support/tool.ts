import { mostSevere } from "../../src/policy/effects.ts";
import { createTemporary } from "../../src/policy/sandbox/temporary.ts";
import { configSchema } from "../../src/protocol/config.ts";
import type { Tool, ToolContext } from "../../src/session/tools/tool.ts";
import { scratchFolder } from "./folder.ts";

/** Runs `tools` by name in a real workspace that holds `files`. As the host does, it validates and remembers `seen`. */
export function toolBench(tools: Tool[], files: Record<string, string | Uint8Array> = {}, settings = {}) {
  const stop = new AbortController();
  const seen = new Map<string, string>();
  const workspace = scratchFolder(files);
  const config = configSchema.parse(settings);
  const home = scratchFolder();
  const context: ToolContext = {
    workspace,
    workdir: workspace,
    home,
    temporary: createTemporary({ home }),
    config,
    signal: stop.signal,
    seen,
  };

  function prepare(name: string, input: unknown) {
    const tool = tools.find((candidate) => candidate.name === name);
    if (!tool) throw new Error(`No tool is named ${name}.`);
    return { tool, args: tool.input.parse(input) };
  }

  async function run(name: string, input: unknown) {
    const { tool, args } = prepare(name, input);
    const result = await tool.run(args, context);
    for (const [path, digest] of Object.entries(result.seen ?? {})) seen.set(path, digest);
    return result;
  }

  return {
    workspace,
    context,
    stop,
    run,
    text: async (name: string, input: unknown) => (await run(name, input)).text,
    async effect(name: string, input: unknown) {
      const { tool, args } = prepare(name, input);
      return mostSevere([await tool.effect(args, context)].flat());
    },
    async preview(name: string, input: unknown) {
      const { tool, args } = prepare(name, input);
      return tool.preview?.(args, context);
    },
  };
}
