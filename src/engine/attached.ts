import { type Attachments, openAttachedStore, reopen } from "../goals/index.ts";
import { copiesOf, createSession, removeSession } from "../session/index.ts";
import type { GoalService } from "./goals/service.ts";
import { onDemand } from "./on-demand.ts";
import { createOrder } from "./order.ts";
import { sessionId } from "./sessions/catalog.ts";
import type { Sessions } from "./sessions/sessions.ts";

type Parts = Pick<Sessions, "home" | "bus" | "workspaces" | "catalog" | "writers" | "needs" | "hosts"> & {
  goals: GoalService;
};

/** The engine's attachments. Someone who has never made a goal pays for no database. */
export type AttachedService = {
  open(): Promise<Attachments>;
  /** Undefined if no goal was ever made. */
  ifAny(): Promise<Attachments | undefined>;
  /** Attaching, detaching and following a goal's changes take turns. */
  change<Result>(work: (all: Attachments) => Promise<Result>): Promise<Result>;
  close(): Promise<void>;
};

export function createAttachedService(parts: Parts): AttachedService {
  const inOrder = createOrder();
  let unsubscribe = (): void => {};
  const { open, current } = onDemand(async () => {
    const all = await assemble(parts);
    await reopen(all);
    unsubscribe = parts.bus.subscribe(({ type }) => {
      if (type === "goal_removed" || type === "workspaces") change(reopen).catch(() => {});
    });
    return all;
  });
  const change: AttachedService["change"] = (work) => inOrder("", async () => work(await open()));

  return {
    open,
    change,
    ifAny: async () => (parts.goals.exist() ? open().catch(() => undefined) : undefined),
    async close() {
      if (!(await current()?.catch(() => undefined))) return;
      unsubscribe();
      await change(async ({ hosts }) => {
        for (const host of hosts.values()) host.close();
      });
    },
  };
}

async function assemble(parts: Parts): Promise<Attachments> {
  const { home, bus, workspaces, catalog, writers, needs, hosts } = parts;
  const goals = await parts.goals.open();
  return {
    goals,
    store: openAttachedStore(goals.store.database),
    open: new Map(),
    hosts: hosts.open,
    publish: bus.publish,
    async hold(folder, name) {
      const workspace = workspaces.add(folder).path;
      if (copiesOf({ workspace, home }, name).length === 0) await createSession(workspace, home, name);
      await catalog.refresh();
      const id = sessionId(workspace, name);
      return { id, person: needs.personFor(id), ...(await writers.hold(id)) };
    },
    async removeSession(workspace, name) {
      await removeSession({ workspace, home }, name);
      await catalog.refresh();
    },
  };
}
