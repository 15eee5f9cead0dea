import type { Capabilities } from "../../capabilities/index.ts";
import { boundTools, boundWrites, createDrafts, createProviders } from "../../capabilities/index.ts";
import type { CapabilityTools } from "../../goals/index.ts";
import type { AttachedService } from "../attached.ts";
import type { GoalService } from "../goals/service.ts";
import type { Handlers } from "../handlers.ts";
import type { Sessions } from "../sessions/sessions.ts";
import { bindingHandlers } from "./bindings.ts";
import { callHandlers } from "./calls.ts";
import { computerHandlers, draftViews } from "./computer.ts";
import { extensionHandlers } from "./extensions.ts";

type Parts = Pick<Sessions, "home" | "bus"> & { goals: GoalService; attached: AttachedService };

export function assemble(parts: Parts): Assembly {
  const { home, bus } = parts;
  const providers = createProviders(home, () => bus.publish({ type: "extensions" }));
  const drafts = createDrafts(providers, () => bus.publish({ type: "computer", drafts: draftViews(drafts) }));
  const capabilities: Capabilities = { home, providers, drafts };

  return {
    capabilityTools: {
      writesOf: boundWrites,
      toolsFor: (context, goal, agent) => boundTools(capabilities, context, goal, agent),
      endTurn: async (goal, claim) => drafts.ofGoal(goal)?.finish(claim),
    },
    handlers: {
      ...extensionHandlers(parts, capabilities),
      ...bindingHandlers(parts, capabilities),
      ...callHandlers(parts, capabilities),
      ...computerHandlers(parts, capabilities),
    },
    close: () => providers.end(),
  };
}

export type CapabilityHandlers = Handlers<"extension/" | "capability/" | "computer/">;
export type Assembly = { capabilityTools: CapabilityTools; handlers: CapabilityHandlers; close(): Promise<void> };
