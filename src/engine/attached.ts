import { type Attachments, forget, reopen } from "../control/attached/attachments.ts";
import type { Surroundings } from "../control/attached/line.ts";
import { type Attachment, openAttachedStore } from "../control/attached/store.ts";
import type { Goals } from "../control/goals/goals.ts";
import type { Core } from "./core.ts";
import { onDemand } from "./on-demand.ts";
import { sessionId } from "./sessions/catalog.ts";

/** The engine's attachments. Someone who has never made one pays for no database. */
export type AttachedService = {
  open(): Promise<Attachments>;
  /** Undefined if nothing was ever attached. */
  ifAny(): Promise<Attachments | undefined>;
  close(): Promise<void>;
};

/** `core` is first called after the engine is assembled. */
export function createAttachedService(core: () => Core): AttachedService {
  const { open, current } = onDemand(() => assemble(core()));

  return {
    open,
    ifAny: async () => (current() || core().goals.exist() ? open().catch(() => undefined) : undefined),
    async close() {
      const all = await current()?.catch(() => undefined);
      for (const line of all?.lines.values() ?? []) line.close();
    },
  };
}

async function assemble(core: Core): Promise<Attachments> {
  const goals = await core.goals.open();
  const all: Attachments = {
    goals,
    store: openAttachedStore(goals.store.database),
    lines: new Map(),
    idOf: sessionId,
    surroundings: (attachment) => surroundingsOf(core, goals, attachment),
  };
  core.bus.subscribe((event) => {
    if (event.type !== "goal_removed") return;
    for (const { attachment } of all.lines.values()) if (attachment.goal === event.id) forget(all, attachment);
  });
  await reopen(all);
  return all;
}

function surroundingsOf({ bus, needs }: Core, { visits }: Goals, { id, goal, agent }: Attachment): Surroundings {
  return {
    person: needs.personFor(id),
    publish: bus.publish,
    used(usage) {
      const visit = visits.current(goal, agent);
      visit?.renew();
      visit?.used(usage);
    },
  };
}
