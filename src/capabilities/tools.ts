import { isDeepStrictEqual } from "node:util";
import type { Context } from "../goals/index.ts";
import { admit, goalOf } from "../goals/index.ts";
import { asks, createTemporary, isRead, READ } from "../policy/index.ts";
import type { CallResult } from "../protocol/index.ts";
import { describeIssues, Failure } from "../protocol/index.ts";
import type { Tool } from "../session/index.ts";
import { defineTool, describeMcpTool } from "../session/index.ts";
import { loadConfig } from "../system/index.ts";
import type { BindingUse } from "./bindings.ts";
import { bindingOf, bindingState } from "./bindings.ts";
import type { Drafts } from "./computer/drafts.ts";
import { draftTools } from "./computer/tools.ts";
import { read, write } from "./invoke.ts";
import type { Operation } from "./manifest.ts";
import type { Providers } from "./providers.ts";
import type { ToolSchema } from "./registry.ts";
import { extensionOf } from "./registry.ts";

export type Capabilities = { home: string; providers: Providers; drafts: Drafts };

/** The one source of a goal's tools, whatever the runtime. It starts no server. */
export async function boundTools(
  { home, providers, drafts }: Capabilities,
  context: Context,
  id: string,
  agent: string,
  { computerUse } = { computerUse: true },
): Promise<Tool[]> {
  const goal = goalOf(context.store, id);
  const sets = (goal.bindings ?? []).map(async (binding) => {
    const use = { context, goal: id, agent, binding };
    if ((await bindingState(context, goal, binding)) !== "ready") return [];
    if (binding.draft) return computerUse ? draftTools(drafts, use).map((tool) => whileBound(use, tool)) : [];

    const { manifest, tools } = (await extensionOf(home, binding.extension)).current;
    const operations = manifest.capabilities.find(({ id }) => id === binding.capability)?.operations ?? [];
    return operations
      .filter(({ id }) => binding.operations.includes(id))
      .flatMap((one) => tools.filter(({ name }) => name === one.tool).map((tool) => toolOf(providers, use, one, tool)))
      .map((tool) => whileBound(use, tool));
  });
  return (await Promise.all(sets)).flat();
}

function toolOf(providers: Providers, use: BindingUse, operation: Operation, schema: ToolSchema): Tool {
  const { context, goal, agent, binding } = use;
  const readback = operation.effect === "write" ? operation.readback : undefined;
  return defineTool({
    name: `${binding.capability}__${operation.id}`,
    ...describeMcpTool(schema),
    effect() {
      if (!readback) return READ;
      // So that the person is not asked to allow what would then be refused.
      admit(context.store, goal, agent);
      return asks("mcp_tool", `${binding.capability}/${operation.id}`);
    },
    async run(args, { signal }) {
      const call = { goal, agent, binding, operation, args, signal, connection: await providers.shared(binding) };
      return readback ? write(context, call, readback) : read(call);
    },
  });
}

/** A turn keeps its list of tools, so each call looks again at whether the person still allows it. */
function whileBound({ context, goal, binding }: BindingUse, tool: Tool): Tool {
  return {
    ...tool,
    run(args, toolContext) {
      const now = bindingOf(goalOf(context.store, goal), binding.capability);
      if (isDeepStrictEqual(now, binding)) return tool.run(args, toolContext);
      throw new Failure("refused", `The user has changed or withdrawn "${binding.capability}". Do without it.`);
    },
  };
}

type OutsideCall = { goal: string; tool: string; arguments: object; mayWrite: boolean; signal: AbortSignal };

/** Runs one of a goal's tools for a caller outside Longhaul's loop: an attached host, or the person. */
export async function callFromOutside({ home, store }: Context, tools: Tool[], call: OutsideCall): Promise<CallResult> {
  const tool = tools.find(({ name }) => name === call.tool);
  if (!tool) {
    const names = tools.map(({ name }) => name).join(", ") || "none";
    throw new Failure("not_found", `The goal has no tool "${call.tool}" now. It has: ${names}.`);
  }
  const { data: args, error } = tool.input.safeParse(call.arguments);
  if (error) throw new Failure("bad_input", `Invalid arguments for ${tool.name}: ${describeIssues(error)}.`);

  const { workspace } = goalOf(store, call.goal);
  const config = await loadConfig(home);
  const temporary = createTemporary({ home });
  const context = {
    home,
    workspace,
    workdir: workspace,
    temporary,
    config,
    signal: call.signal,
    callId: "",
    trace() {},
    seen: new Map(),
  };
  if (![await tool.effect(args, context)].flat().every(isRead) && !call.mayWrite) {
    throw new Failure("refused", "Only the agent itself can make this call, while it works on a todo.");
  }
  const { text, failed = false } = await tool.run(args, context);
  return { text, failed };
}
