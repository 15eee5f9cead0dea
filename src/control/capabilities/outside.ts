import type { Tool } from "../../agent/tools/tool.ts";
import { Failure } from "../../protocol/failure.ts";
import { describeIssues } from "../../protocol/issues.ts";
import type { CheckedInputOf as Input } from "../../protocol/methods.ts";
import { loadConfig } from "../../system/config.ts";
import { agentOf } from "../goals/bindings.ts";
import type { Context } from "../goals/context.ts";
import { goalOf } from "../goals/kernel/store.ts";
import { boundTools, type Capabilities } from "./tools.ts";

// For a caller whose loop is not ours: an attached host, or the command line.

/** A host gets the desktop's tools only if it has declared that it takes them. */
export function toolsOutside(
  capabilities: Capabilities,
  context: Context,
  caller: Input<"capability/tools">,
): Promise<Tool[]> {
  const agent = agentOf(goalOf(context.store, caller.goal), caller.agent);
  const computerUse = caller.computer_use && agent.mode !== "managed_agent_runtime";
  return boundTools(capabilities, context, caller.goal, agent.id, { computerUse });
}

export async function callFromOutside(
  capabilities: Capabilities,
  context: Context,
  call: Input<"capability/call">,
): Promise<{ text: string; failed: boolean }> {
  const tools = await toolsOutside(capabilities, context, call);
  const tool = tools.find(({ name }) => name === call.tool);
  if (!tool) {
    const names = tools.map(({ name }) => name).join(", ") || "none";
    throw new Failure("not_found", `The goal has no tool "${call.tool}" now. It has: ${names}.`);
  }
  const { data: args, error } = tool.input.safeParse(call.arguments);
  if (error) throw new Failure("bad_input", `Invalid arguments for ${tool.name}: ${describeIssues(error)}.`);

  const { home, store } = context;
  const goal = goalOf(store, call.goal);
  const toolContext = {
    ...{ home, workspace: goal.workspace, config: await loadConfig(home), signal: new AbortController().signal },
    ...{ callId: "", trace: () => {}, seen: new Map() },
  };
  const { class: effect } = await tool.effect(args, toolContext);
  // A managed agent's open attempt is for its own runtime alone.
  if (effect !== "read" && agentOf(goal, call.agent).mode === "managed_agent_runtime") {
    throw new Failure("refused", "Only the agent itself can make this call, while it works on a todo.");
  }
  const { text, failed = false } = await tool.run(args, toolContext);
  return { text, failed };
}
