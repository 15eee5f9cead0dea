import { boundTools, type Capabilities, callFromOutside } from "../../capabilities/index.ts";
import { agentOf, callerOf, goalOf } from "../../goals/index.ts";
import type { CheckedInputOf as Input, OfferedTool } from "../../protocol/index.ts";
import type { Tool } from "../../session/index.ts";
import { definitionOf } from "../../session/index.ts";
import type { AttachedService } from "../attached.ts";
import type { GoalService } from "../goals/service.ts";
import type { Handlers } from "../handlers.ts";

type Parts = { goals: GoalService; attached: AttachedService };

export function callHandlers(
  parts: Parts,
  capabilities: Capabilities,
): Handlers<`capability/${"tools" | "call" | "host_"}`> {
  const { open } = parts.goals;

  async function personsTools({ goal, agent }: Input<"capability/tools">): Promise<Tool[]> {
    const goals = await open();
    return boundTools(capabilities, goals, goal, agentOf(goalOf(goals.store, goal), agent).id, { computerUse: false });
  }

  async function hostsTools(caller: Input<"capability/host_tools">): Promise<Tool[]> {
    callerOf(await parts.attached.open(), caller);
    return boundTools(capabilities, await open(), caller.goal, caller.agent, { computerUse: caller.computer_use });
  }

  return {
    "capability/tools": (input) => personsTools(input).then(offered),
    "capability/host_tools": (caller) => hostsTools(caller).then(offered),
    "capability/call": async (call, { gone }) =>
      callFromOutside(await open(), await personsTools(call), { ...call, mayWrite: false, signal: gone }),
    "capability/host_call": async (call, { gone }) =>
      callFromOutside(await open(), await hostsTools(call), { ...call, mayWrite: true, signal: gone }),
  };
}

function offered(tools: Tool[]): OfferedTool[] {
  return tools.map(definitionOf);
}
