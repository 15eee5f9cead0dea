import { createProviders } from "../../control/capabilities/providers.ts";
import type { Capabilities } from "../../control/capabilities/tools.ts";
import { boundTools } from "../../control/capabilities/tools.ts";
import { createDrafts } from "../../control/computer/drafts.ts";
import type { CapabilityTools } from "../../control/goals/context.ts";
import type { Core } from "../core.ts";
import type { Handlers } from "../handlers.ts";
import { bindingHandlers } from "./bindings.ts";
import { callHandlers } from "./calls.ts";
import { computerHandlers, draftViews } from "./computer.ts";
import { extensionHandlers } from "./extensions.ts";

export function assemble(core: Core): Assembly {
  const { home, bus } = core;
  const providers = createProviders(home, () => bus.publish({ type: "extensions" }));
  const drafts = createDrafts(providers, () => bus.publish({ type: "computer", drafts: draftViews(drafts) }));
  const capabilities: Capabilities = { home, providers, drafts };

  return {
    equipment: {
      toolsFor: (context, goal, agent) => boundTools(capabilities, context, goal, agent),
      endTurn: async (goal, claim) => drafts.ofGoal(goal)?.finish(claim),
    },
    handlers: {
      ...extensionHandlers(core, capabilities),
      ...bindingHandlers(core, capabilities),
      ...callHandlers(core, capabilities),
      ...computerHandlers(core, capabilities),
    },
    close: () => providers.end(),
  };
}

export type CapabilityHandlers = Handlers<"extension/" | "capability/" | "computer/">;
export type Assembly = { equipment: CapabilityTools; handlers: CapabilityHandlers; close(): Promise<void> };
