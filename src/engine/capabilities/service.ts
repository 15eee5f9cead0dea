import { existsSync } from "node:fs";
import { join } from "node:path";
import type { CapabilityTools } from "../../goals/index.ts";
import { goalOf } from "../../goals/index.ts";
import { capabilityMethods, computerMethods } from "../../protocol/index.ts";
import type { AttachedService } from "../attached.ts";
import type { GoalService } from "../goals/service.ts";
import type { Client } from "../handlers.ts";
import type { Sessions } from "../sessions/sessions.ts";
import type { Assembly, CapabilityHandlers } from "./assembly.ts";

type Parts = Pick<Sessions, "home" | "bus"> & { goals: GoalService; attached: AttachedService };

/** Stands in for the feature until someone uses it, so that none of its code is loaded before. */
export type CapabilityService = Omit<Assembly, "capabilityTools"> & { capabilityTools(): Promise<CapabilityTools> };

/** A window calls these on its own. Until an extension is installed they are empty. */
const LISTS = ["extension/list", "capability/bindings", "capability/receipts", "computer/drafts"];

export function createCapabilityService(parts: Parts): CapabilityService {
  let loading: Promise<Assembly> | undefined;
  function load(): Promise<Assembly> {
    loading ??= import("./assembly.ts").then(({ assemble }) => assemble(parts));
    return loading;
  }

  async function handle(name: keyof CapabilityHandlers, input: { goal?: string }, client: Client): Promise<unknown> {
    const isUnused = !loading && (name === "computer/drafts" || !existsSync(join(parts.home, "extensions")));
    if (!isUnused || !LISTS.includes(name)) return (await load()).handlers[name](input as never, client);
    if (input.goal) goalOf((await parts.goals.open()).store, input.goal);
    return [];
  }

  const names = Object.keys({ ...capabilityMethods, ...computerMethods }) as (keyof CapabilityHandlers)[];
  return {
    handlers: Object.fromEntries(names.map((name) => [name, handle.bind(undefined, name)])) as never,
    capabilityTools: async () => (await load()).capabilityTools,
    close: async () => (await loading)?.close(),
  };
}
