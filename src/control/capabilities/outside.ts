import { isRead } from "../../agent/policy/effects.ts";
import { createTemporary } from "../../agent/shell/temporary.ts";
import type { Tool } from "../../agent/tools/tool.ts";
import type { CallResult } from "../../protocol/capabilities.ts";
import { Failure } from "../../protocol/failure.ts";
import { describeIssues } from "../../protocol/issues.ts";
import { loadConfig } from "../../system/config.ts";
import type { Context } from "../goals/context.ts";
import { goalOf } from "../goals/kernel/store.ts";

type OutsideCall = { goal: string; tool: string; arguments: object; mayWrite: boolean; signal: AbortSignal };

/** Runs one of a goal's tools for a caller whose loop is not ours: an attached host, or the person. */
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
  const context = { home, workspace, temporary, config, signal: call.signal, callId: "", trace() {}, seen: new Map() };
  if (![await tool.effect(args, context)].flat().every(isRead) && !call.mayWrite) {
    throw new Failure("refused", "Only the agent itself can make this call, while it works on a todo.");
  }
  const { text, failed = false } = await tool.run(args, context);
  return { text, failed };
}
