import { join } from "node:path";
import type { Outcome } from "../protocol/connection.ts";
import type { EngineEvent } from "../protocol/engine-events.ts";
import { Failure, reportOf } from "../protocol/failure.ts";
import { issuesIn } from "../protocol/issues.ts";
import { type MethodName, methods } from "../protocol/methods.ts";
import { t } from "../protocol/text.ts";
import { lockFolder } from "../system/lock.ts";
import { appHandlers } from "./app.ts";
import { attachedHandlers } from "./attached-handlers.ts";
import { changeHandlers } from "./changes/handlers.ts";
import { summaryHandlers } from "./changes/summaries.ts";
import { createConnectorService } from "./connectors.ts";
import { openCore } from "./core.ts";
import { createExplainer } from "./explain.ts";
import { goalHandlers } from "./goals/handlers.ts";
import type { Client, Handlers } from "./handlers.ts";
import { historyHandlers } from "./history/handlers.ts";
import { ledgerHandlers } from "./history/ledgers.ts";
import { createInstaller } from "./installs.ts";
import { mcpHandlers } from "./mcp-settings.ts";
import { needHandlers } from "./needs.ts";
import { policyHandlers } from "./policy.ts";
import { searchHandlers } from "./search-settings.ts";
import { sessionHandlers } from "./sessions/handlers.ts";
import { turnHandlers } from "./sessions/input.ts";
import { settingsHandlers } from "./settings.ts";
import { workHandlers } from "./work.ts";
import { workspaceHandlers } from "./workspace-handlers.ts";

/** One front end's use of the engine. `call` trusts neither argument, and never rejects. */
export type Link = { call(method: string, input: unknown): Promise<Outcome>; viewing(): string | null; close(): void };

export type Engine = {
  home: string;
  link(onEvent: (event: EngineEvent) => void, abilities?: Pick<Client, "pickFolder">): Link;
  /** Stops every turn, and lets another engine have the home folder. */
  close(): Promise<void>;
};

const POLL_MS = 1500;

/** Gives nothing if another engine owns the home folder. Unless it `resumes`, work that was cut short is left alone. */
export async function startEngine(home: string, { resumes = true } = {}): Promise<Engine | undefined> {
  const lock = await lockFolder(join(home, "engine"));
  if (lock.state === "busy") return undefined;
  return assemble(home, lock.release, resumes).catch((error: unknown) => {
    lock.release();
    throw error;
  });
}

async function assemble(home: string, unlock: () => void, resumes: boolean): Promise<Engine> {
  const core = await openCore(home);
  const explainer = createExplainer(core);
  const installer = createInstaller(core);
  const connectors = createConnectorService(core);
  const handlers: Handlers = {
    ...(await appHandlers(core)),
    ...workspaceHandlers(core),
    ...sessionHandlers(core, explainer.stop),
    ...historyHandlers(core),
    ...turnHandlers(core),
    ...policyHandlers(core),
    ...workHandlers(core),
    ...mcpHandlers(core),
    ...searchHandlers(core),
    ...needHandlers(core.needs),
    ...ledgerHandlers(core),
    ...changeHandlers(core),
    ...(await summaryHandlers(core)),
    ...explainer.handlers,
    ...settingsHandlers(core),
    ...goalHandlers(core),
    ...core.capabilities.handlers,
    ...installer.handlers,
    ...connectors.handlers,
    ...attachedHandlers(core),
  };
  if (resumes) core.recovery.resumeAll();
  if (resumes) await connectors.resume();
  if (resumes) await core.goals.resume();
  if (resumes) void core.attached.ifAny();

  /**
   * The command line writes to sessions too, and watching their folders would lock them on Windows. So they are
   * polled, but only for a front end that deals in them: an engine that just supervises goals sets no timer.
   */
  const startPolling = (): NodeJS.Timeout => setInterval(core.catalog.refresh, POLL_MS).unref();

  return {
    home,
    link(onEvent, abilities) {
      let poller: NodeJS.Timeout | undefined;
      const leaving = new AbortController();
      const client: Client = { viewing: null, gone: leaving.signal, ...abilities };
      const cleanups = [core.bus.subscribe(onEvent), core.attention.addClient(client), () => leaving.abort()];
      return {
        call(method, input) {
          if (method.startsWith("session/")) poller ??= startPolling();
          return dispatch(handlers, method, input, client);
        },
        viewing: () => client.viewing,
        close() {
          clearInterval(poller);
          for (const end of cleanups) end();
        },
      };
    },
    async close() {
      await connectors.close();
      await core.attached.close();
      // A command hosts the engine only briefly. A goal that still runs here belongs to another command, which takes it
      // over.
      await core.goals.close(!resumes);
      await Promise.all([core.turns.close(), core.recovery.close(), explainer.close(), installer.close()]);
      await Promise.all([core.writers.closeAll(), core.demo.close(), core.capabilities.close()]);
      unlock();
    },
  };
}

async function dispatch(handlers: Handlers, method: string, input: unknown, client: Client): Promise<Outcome> {
  try {
    if (!Object.hasOwn(methods, method)) throw new Failure("not_found", t("input.no_method", { method }));
    const name = method as MethodName;
    const { data, error } = methods[name].input.safeParse(input ?? {});
    if (error) throw new Failure("bad_input", t("input.invalid", { issues: issuesIn(error) }));
    return { result: await handlers[name](data as never, client) };
  } catch (error) {
    return { failure: reportOf(error) };
  }
}
