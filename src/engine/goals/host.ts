import type { HeldSession, SessionHost } from "../../goals/index.ts";
import { isAcp } from "../../protocol/index.ts";
import { sessionChat } from "../connectors/chat.ts";
import { sessionId } from "../sessions/catalog.ts";
import type { Sessions } from "../sessions/sessions.ts";

/** Gives goals the engine's ordinary sessions, so that the person can watch an agent and talk to it. */
export function sessionHost(
  sessions: Pick<Sessions, "bus" | "workspaces" | "catalog" | "writers" | "hosts" | "turns">,
): SessionHost {
  const { workspaces, catalog, writers, hosts, turns } = sessions;
  return {
    async create(workspace, runtime, title) {
      const { id, name } = await catalog.create(workspaces.add(workspace).path, runtime);
      await writers.use(id, (session) => session.rename(title));
      return name;
    },
    async hold(workspace, name): Promise<HeldSession> {
      const id = sessionId(workspaces.add(workspace).path, name);
      await catalog.refresh();
      const { release } = await writers.hold(id);
      return { name, release, run: (run) => turns.attempt(id, run) };
    },
    canSteer(workspace, name) {
      const id = sessionId(workspace, name);
      const runtime = catalog.list().find((session) => session.id === id)?.runtime;
      return hosts.open.get(id)?.capabilities.live_steering ?? !isAcp(runtime);
    },
    stop: (workspace, name) => turns.stop(sessionId(workspace, name)),
    chat: (workspace, name) => sessionChat(sessions, workspace, name),
  };
}
