import type * as acp from "@agentclientprotocol/sdk";
import pLimit from "p-limit";
import { type Done, Failure, modeOf, type Rule, type SessionMeta, wordingOf } from "../protocol/index.ts";
import {
  createMcp,
  driverOf,
  listSkills,
  openSession,
  readMeta,
  runUntilIdle,
  type Session,
  sessionFolder,
} from "../session/index.ts";
import { type Fields, loadSettings, type Scope, type Settings } from "../system/index.ts";
import { type Editor, notice } from "./editor.ts";
import { applyOption, modesOf, optionsOf, usageOf } from "./options.ts";
import { editorPerson } from "./person.ts";
import { inputOf } from "./prompt.ts";
import { createReporter } from "./updates.ts";

/** A session that an editor has open. */
export type Conversation = {
  id: string;
  /** Gives its modes and options, and sends its commands after that answer. */
  introduce(): Promise<acp.LoadSessionResponse>;
  replay(): Promise<void>;
  /** One that comes while another runs waits for it. */
  prompt(blocks: acp.ContentBlock[], signal: AbortSignal): Promise<acp.PromptResponse>;
  set(option: string, value: string): Promise<acp.SetSessionConfigOptionResponse>;
  cancel(): void;
  close(): Promise<void>;
};

type Parts = { scope: Scope; id: string; editor: Editor; rules: Rule[]; servers: acp.McpServer[] };

export function createConversation({ scope, id, editor, rules, servers }: Parts): Conversation {
  const folder = (): string => sessionFolder(scope, id);
  const meta = (): SessionMeta => readMeta(folder());
  if (meta().runtime === "attached") throw new Failure("refused", `Session ${id} belongs to an attached agent.`);

  const mcp = createMcp(scope);
  const reporter = createReporter(editor, scope.workspace);
  const person = editorPerson(editor, reporter, scope.workspace, cancel);
  const prompts = pLimit(1);
  const openings = pLimit(1);
  let stopper = new AbortController();
  let writer: Session | undefined;
  let users = 0;

  /** An editor keeps a session open for days. It is locked only while it works, so the window and `run` can take it too. */
  async function use<Result>(work: (session: Session) => Result | Promise<Result>): Promise<Result> {
    users++;
    try {
      return await work(await openings(open));
    } finally {
      users--;
      await release();
    }
  }

  async function open(): Promise<Session> {
    writer ??= await openSession({
      ...scope,
      id,
      mcp,
      person,
      driverOf,
      onEvent(event) {
        reporter.report(event);
        if (event.type === "background") release().catch(console.error);
      },
    });
    return writer;
  }

  function release(always = false): Promise<void> {
    return openings(async () => {
      if (!writer || (!always && (users > 0 || writer.background().length > 0))) return;
      const session = writer;
      writer = undefined;
      await session.close();
    });
  }

  /** The person's own entry for a server wins, since it may vouch for tools. */
  async function currentSettings(): Promise<Settings> {
    const { config, model } = await loadSettings(scope.home, meta().choice);
    const mcpServers = { ...Object.fromEntries(servers.map(entryOf)), ...config.mcpServers };
    return { model, config: { ...config, mcpServers } };
  }

  async function run(blocks: acp.ContentBlock[], signal: AbortSignal): Promise<acp.PromptResponse> {
    const settings = await currentSettings();
    const { text, images } = await inputOf(blocks, scope, settings);
    const done = await use(async (session) => {
      const input = session.send(text, { images });
      const turnOptions = async () => ({ settings: await currentSettings(), rules });
      try {
        return await runUntilIdle(session, { turnOptions, background: "await", signal });
      } finally {
        // A prompt that was cancelled or failed before its turn began must not go with the next one.
        session.cancel(input.id);
        if (signal.aborted) for (const subagent of session.subagents()) session.stopSubagent(subagent.id);
        while (signal.aborted && session.nextSubagentEnd()) await session.nextSubagentEnd();
      }
    });
    editor.send([{ sessionUpdate: "session_info_update", title: meta().title }, ...usageOf(scope, folder(), settings)]);
    return { stopReason: done && !signal.aborted ? stopReasonOf(done) : "cancelled" };
  }

  function stopReasonOf(done: Done): acp.StopReason {
    if (done.reason === "completed") return "end_turn";
    if (done.reason === "loop")
      editor.send(notice(editor, `Paused: the model kept repeating ${done.tools.join(", ")}.`));
    if (done.reason === "loop" || done.reason === "max_steps") return "max_turn_requests";
    if (!("failure" in done)) return "cancelled";
    if (done.failure.code === "cut_off") return "max_tokens";
    // Not "refusal" for a content filter either: that tells the editor that the model will forget the prompt.
    throw new Failure(done.failure.code, wordingOf(done.failure));
  }

  function cancel(): void {
    stopper.abort();
    stopper = new AbortController();
  }

  async function commands(): Promise<acp.SessionUpdate> {
    const { skills } = await listSkills(scope);
    const availableCommands = skills.map(({ name, description }) => ({
      name,
      description,
      input: { hint: "details" },
    }));
    return { sessionUpdate: "available_commands_update", availableCommands };
  }

  return {
    id,
    cancel,
    async introduce() {
      const state = { modes: modesOf(meta()), configOptions: await optionsOf(scope.home, meta()) };
      // An editor drops the updates of a session whose id it has not been given yet.
      setImmediate(() => editor.send(commands));
      return state;
    },
    async replay() {
      reporter.replay(folder());
      await editor.sent();
    },
    prompt(blocks, request) {
      const signal = AbortSignal.any([request, stopper.signal]);
      return prompts(() => run(blocks, signal).finally(editor.sent));
    },
    async set(option, value) {
      const offered = await optionsOf(scope.home, meta());
      await use((session) => applyOption(session, offered, option, value));
      const configOptions = await optionsOf(scope.home, meta());
      // Older editors know only modes, and newer ones only options.
      editor.send([
        { sessionUpdate: "current_mode_update", currentModeId: modeOf(meta()) },
        { sessionUpdate: "config_option_update", configOptions },
      ]);
      return { configOptions };
    },
    async close() {
      cancel();
      await prompts(() => release(true));
      await mcp.close();
    },
  };
}

/** A server of the editor's, as `mcpServers` in the configuration would list it. */
function entryOf(server: acp.McpServer): [string, Fields] {
  const byName = (pairs: acp.EnvVariable[]): Fields =>
    Object.fromEntries(pairs.map(({ name, value }) => [name, value]));
  if ("url" in server) return [server.name, { type: server.type, url: server.url, headers: byName(server.headers) }];
  return [server.name, { command: server.command, args: server.args, env: byName(server.env) }];
}
