import type * as z from "zod";
import type { Context } from "../../goals/index.ts";
import { goalOf } from "../../goals/index.ts";
import {
  COMPUTER,
  CONTENT_OPS,
  type DraftScope,
  type DraftTerms,
  Failure,
  type Readiness,
  t,
} from "../../protocol/index.ts";
import type { Connection } from "../../session/index.ts";
import { textOf } from "../../session/index.ts";
import { bindingOf, setBinding } from "../bindings.ts";
import type { ExtensionHost } from "../providers.ts";
import { extensionOf, isInstalled, listExtensions, stateOf } from "../registry.ts";
import { consentOf, destinationsOf } from "./consent.ts";
import { type Desktop, desktop } from "./messages.ts";
import { OPERATIONS } from "./package.ts";

/** The executor runs only for as long as this takes. */
export async function readDesktop({ home, providers }: ExtensionHost): Promise<Desktop> {
  const connection = await providers.own({ extension: COMPUTER, revision: await readyRevision(home) });
  return askExecutor(connection, "windows", {}, desktop).finally(connection.close);
}

export async function askExecutor<Answer>(
  connection: Connection,
  tool: string,
  args: Record<string, unknown>,
  answer: z.ZodType<Answer>,
  signal = new AbortController().signal,
): Promise<Answer> {
  const result = await connection.call(tool, args, signal);
  if (result.isError) throw new Failure("unavailable", t("computer.unreadable", { words: textOf(result) }));
  return answer.parse(result.structuredContent);
}

export async function termsOf(
  host: ExtensionHost,
  context: Context,
  id: string,
  scope: DraftScope,
): Promise<DraftTerms> {
  const goal = goalOf(context.store, id);
  await refuseIfApiExists(context, id, scope.application);
  const seen = await readDesktop(host);
  return {
    ...scope,
    objective: goal.objective,
    destinations: await destinationsOf(context, goal),
    readiness: readinessOf(seen, scope),
    sees_lock: seen.lock !== "undetectable",
    consent: await consentOf(context, goal, scope, await readyRevision(context.home)),
  };
}

export async function allow(context: Context, id: string, scope: DraftScope, consent: string): Promise<void> {
  const revision = await readyRevision(context.home);
  await refuseIfApiExists(context, id, scope.application);
  if (consent !== (await consentOf(context, goalOf(context.store, id), scope, revision))) {
    throw new Failure("stale_file", t("computer.terms_changed"));
  }
  const operations = OPERATIONS.map((operation) => operation.id);
  const binding = {
    capability: CONTENT_OPS,
    operations,
    extension: COMPUTER,
    revision,
    draft: { ...scope, consent, allowed_at: Date.now() },
  };
  setBinding(context.store, id, CONTENT_OPS, binding);
}

export async function refuseIfApiExists({ home, store }: Context, id: string, application: string): Promise<void> {
  const bound = bindingOf(goalOf(store, id), CONTENT_OPS);
  if (bound && !bound.draft) {
    throw new Failure("refused", t("computer.api_bound", { capability: CONTENT_OPS, id: bound.extension }));
  }
  for (const extension of await listExtensions(home)) {
    const { id: name, capabilities } = extension.current.manifest;
    const api = capabilities.find(({ applications }) =>
      applications.some((served) => served.toLowerCase() === application.toLowerCase()),
    );
    if (api && stateOf(extension) === "ready") {
      throw new Failure("refused", t("computer.api_available", { name, application, id: api.id }));
    }
  }
}

function readinessOf({ windows, lock }: Desktop, { application, window }: DraftScope): Readiness {
  if (lock === "locked") return "locked";
  const { length } = windows.filter((open) => open.application === application && open.window === window);
  if (length === 0) return "no_window";
  return length === 1 ? "ready" : "ambiguous";
}

async function readyRevision(home: string): Promise<string> {
  const extension = isInstalled(home, COMPUTER) ? await extensionOf(home, COMPUTER) : undefined;
  if (extension && stateOf(extension) === "ready") return extension.current.id;
  const verb = extension && !extension.problem ? "enable" : "install";
  throw new Failure("unavailable", t("computer.off", { command: `longhaul extension ${verb} ${COMPUTER}` }));
}
