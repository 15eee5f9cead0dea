import { existsSync } from "node:fs";
import { join } from "node:path";
import type { CapabilityTools } from "../../control/goals/context.ts";
import { goalOf } from "../../control/goals/kernel/store.ts";
import { capabilityMethods } from "../../protocol/methods/capabilities.ts";
import { computerMethods } from "../../protocol/methods/computer.ts";
import type { Core } from "../core.ts";
import type { Client } from "../handlers.ts";
import type { Assembly, CapabilityHandlers } from "./assembly.ts";

/** Stands in for the feature until someone uses it, so that none of its code is loaded before. */
export type CapabilityService = Omit<Assembly, "equipment"> & { equipment(): Promise<CapabilityTools> };

/** A window calls these on its own. Until an extension is installed they are empty. */
const LISTS = ["extension/list", "capability/bindings", "capability/receipts", "computer/drafts"];

/** `core` is first called after the engine is assembled. */
export function createCapabilityService(core: () => Core): CapabilityService {
  let loading: Promise<Assembly> | undefined;
  function load(): Promise<Assembly> {
    loading ??= import("./assembly.ts").then(({ assemble }) => assemble(core()));
    return loading;
  }

  async function handle(name: keyof CapabilityHandlers, input: { goal?: string }, client: Client): Promise<unknown> {
    const isUnused = !loading && (name === "computer/drafts" || !existsSync(join(core().home, "extensions")));
    if (!isUnused || !LISTS.includes(name)) return (await load()).handlers[name](input as never, client);
    if (input.goal) goalOf((await core().goals.open()).store, input.goal);
    return [];
  }

  const names = Object.keys({ ...capabilityMethods, ...computerMethods }) as (keyof CapabilityHandlers)[];
  return {
    handlers: Object.fromEntries(names.map((name) => [name, handle.bind(undefined, name)])) as never,
    equipment: async () => (await load()).equipment,
    close: async () => (await loading)?.close(),
  };
}
