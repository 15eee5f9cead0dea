import type { SessionEvent } from "../protocol/events.ts";
import { Failure } from "../protocol/failure.ts";
import type { Done, Input, QueuedInput, SessionMeta } from "../protocol/records.ts";
import { homeFolder } from "../system/home.ts";
import { knownKeys, withoutKeys } from "../system/keys.ts";
import { loadSettings, type Settings } from "../system/settings.ts";
import { inputTaker } from "./input.ts";
import { readInstructions } from "./instructions.ts";
import { createSession, realWorkspace } from "./ledger/sessions.ts";
import { openStore } from "./ledger/store.ts";
import { createGate, type Person } from "./loop/gate.ts";
import { runTurn } from "./loop/loop.ts";
import { createSecrets } from "./policy/secrets.ts";
import { systemPrompt } from "./prompt.ts";
import { createShell, describeShell } from "./shell/shell.ts";
import { askUserTool } from "./tools/ask-user.ts";
import { readTools, writeTools } from "./tools/files.ts";
import { recallTool } from "./tools/recall.ts";
import { shellTools } from "./tools/shell.ts";
import type { Tool } from "./tools/tool.ts";

export type SessionOptions = {
  workspace: string;
  /** The session to go on with. Without it a new one starts. */
  id?: string;
  home?: string;
  /** Without one, whatever needs a person is refused and the model is told. */
  person?: Person;
  onEvent?(event: SessionEvent): void;
};

export type TurnOptions = {
  /** By default they are read from the home folder and the environment. */
  settings?: Settings;
  /** "Allow this turn", given in advance. */
  allowWrites?: boolean;
  /** Offered to the model beside the built-in tools. */
  tools?: Tool[];
};

export type Session = {
  id: string;
  folder: string;
  meta(): SessionMeta;
  rename(title: string): void;
  /** Queues input durably. A running turn takes it after its current step, unless it asks for a turn of its own. */
  send(text: string, options?: Partial<Omit<Input, "text">>): QueuedInput;
  pending(): QueuedInput[];
  /** Takes back input that the model has not seen. False if it was too late. */
  cancel(inputId: string): boolean;
  /** Runs one turn on the waiting input. With none, it goes on from where the last turn ended. */
  run(options?: TurnOptions): Promise<Done>;
  stop(): void;
  /** Stops the turn, ends all that the session started, and lets another writer in. */
  close(): Promise<void>;
};

/** Opens a session as its one writer. */
export async function openSession(options: SessionOptions): Promise<Session> {
  const { home = homeFolder(), person, onEvent = () => {} } = options;
  const workspace = realWorkspace(options.workspace);
  const id = options.id ?? createSession(workspace, home);
  const store = await openStore({ workspace, home, id }, onEvent);
  const { thread, inbox } = store;
  const shell = createShell({ workspace, home });
  const builtInTools = [...readTools, ...writeTools, ...shellTools(shell), recallTool(thread), askUserTool(person)];
  let running: { stopper: AbortController; done: Promise<Done> } | undefined;

  async function turn({ settings, allowWrites = false, tools = [] }: TurnOptions, signal: AbortSignal): Promise<Done> {
    const { config, model } = settings ?? (await loadSettings(home));
    const secrets = createSecrets(workspace, [...knownKeys(), model.apiKey ?? ""]);
    const instructions = await readInstructions({ workspace, home }, config);
    for (const file of instructions) {
      if ("problem" in file) onEvent({ type: "warning", message: `${file.path} is refused: ${file.problem}.` });
    }
    return runTurn({
      ...{ config, model, thread, workspace, home, secrets, signal },
      system: systemPrompt(workspace, await describeShell(config), instructions),
      tools: [...builtInTools, ...tools],
      gate: createGate(person, allowWrites, signal),
      takeInput: inputTaker(inbox),
    });
  }

  return {
    id,
    folder: thread.folder,
    meta: store.meta,
    rename(title) {
      thread.trace({ event: "renamed", title });
    },
    send: (text, input) => inbox.enqueue({ author: "person", delivery: "steer", ...input, text: withoutKeys(text) }),
    pending: inbox.pending,
    cancel: inbox.cancel,
    async run(turnOptions = {}) {
      if (running) throw new Failure("session_busy", "A turn is already running in this session.");
      const stopper = new AbortController();
      running = { stopper, done: turn(turnOptions, stopper.signal) };
      return running.done.finally(() => {
        running = undefined;
      });
    },
    stop: () => running?.stopper.abort(),
    async close() {
      running?.stopper.abort();
      await Promise.allSettled([running?.done]);
      await shell.close();
      store.close();
    },
  };
}
