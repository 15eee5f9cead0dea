import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { configSchema } from "../../src/protocol/config.ts";
import type { Approval, ApprovalRequest, Question, SessionEvent } from "../../src/protocol/events.ts";
import type { DrivenKind } from "../../src/protocol/runtimes.ts";
import { createManagedSession, driverOf } from "../../src/session/backends/managed/sessions.ts";
import { auditSession, sentRequests } from "../../src/session/ledger/audit.ts";
import type { Person } from "../../src/session/loop/gate.ts";
import { openSession, type TurnOptions } from "../../src/session/session.ts";
import { scratchFolder } from "./folder.ts";
import { API, type Script, startModel } from "./model.ts";

type Setup = {
  files?: Record<string, string | Uint8Array>;
  config?: object;
  /** A session on another runtime, with the home folder that holds it. */
  managed?: { runtime: DrivenKind; home: string };
  /** With neither of these, nobody is there to be asked. */
  approve?: (request: ApprovalRequest) => Approval | Promise<Approval>;
  answer?: (question: Question) => string;
};

/** A real session in a real folder, against the scripted model. */
export async function startSession(script: Script, { files, config, managed, approve, answer }: Setup = {}) {
  const workspace = scratchFolder(files);
  const home = managed?.home ?? scratchFolder();
  const model = await startModel(script);
  const settings = {
    config: configSchema.parse(config ?? {}),
    model: { name: "test", baseUrl: model.url, model: "m", api: API },
  };
  const events: SessionEvent[] = [];
  const approvals: ApprovalRequest[] = [];
  const watchers = new Set<(event: SessionEvent) => void>();

  const person: Person = {
    async approve(request, signal) {
      approvals.push(request);
      const stopped = new Promise<never>((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
      return Promise.race([stopped, approve?.(request) ?? { allow: false as const }]);
    },
    answer: async (question) => answer?.(question) ?? "",
  };
  const open = (id?: string) =>
    openSession({
      workspace,
      home,
      id,
      driverOf,
      person: approve || answer ? person : undefined,
      onEvent(event) {
        events.push(event);
        for (const watcher of watchers) watcher(event);
      },
    });

  const app = {
    workspace,
    home,
    model,
    settings,
    events,
    approvals,
    session: await open(managed && (await createManagedSession(workspace, home, managed.runtime))),
    /** Sends `text` and runs one turn. */
    turn(text: string, options: TurnOptions = {}) {
      app.session.send(text);
      return app.session.run({ settings, ...options });
    },
    /** Closes the session, lets `between` at its files, and opens it again. */
    async restart(between?: () => void) {
      await app.session.close();
      between?.();
      app.session = await open(app.session.id);
    },
    /** Resolves at the next event that matches. */
    next: (matches: (event: SessionEvent) => boolean) =>
      new Promise<void>((resolve) => watchers.add((event) => matches(event) && resolve())),
    read: (path: string) => readFileSync(join(workspace, path), "utf8"),
    ledger: (name: string) => join(app.session.folder, `${name}.jsonl`),
    messages: () => events.flatMap((event) => (event.type === "message" ? [event.message] : [])),
    results: () => app.messages().filter((message) => message.role === "tool"),
    warnings: () => events.flatMap((event) => (event.type === "warning" ? [event.message] : [])),
    /** The model refused nothing, the audit is clean, and it gives back the very bytes that the model received. */
    expectAccounted() {
      expect(model.refusals).toEqual([]);
      expect(auditSession(app.session.folder).faults).toEqual([]);
      expect(sentRequests(app.session.folder).map((request) => request.body()?.toString())).toEqual(model.bodies);
    },
  };
  onTestFinished(async () => {
    await app.session.close();
    await model.close();
  });
  return app;
}
