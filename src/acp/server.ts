import { isAbsolute } from "node:path";
import { Readable, Writable } from "node:stream";
import type * as acp from "@agentclientprotocol/sdk";
import { agent, ndJsonStream, PROTOCOL_VERSION, RequestError } from "@agentclientprotocol/sdk";
import manifest from "../../package.json" with { type: "json" };
import { parseFolder } from "../policy/index.ts";
import { Failure, type FailureCode, reportOf } from "../protocol/index.ts";
import { createSession, findSessions, realWorkspace, relocateSessions } from "../session/index.ts";
import { knownFolders, loadSettings, unlessAborted } from "../system/index.ts";
import { type Conversation, createConversation } from "./conversation.ts";
import { editorOf } from "./editor.ts";

const INTRODUCTION: acp.InitializeResponse = {
  protocolVersion: PROTOCOL_VERSION,
  agentInfo: { name: "longhaul", title: "Longhaul", version: manifest.version },
  agentCapabilities: {
    loadSession: true,
    promptCapabilities: { image: true, embeddedContext: true },
    mcpCapabilities: { http: true },
    sessionCapabilities: { list: {}, resume: {}, close: {}, additionalDirectories: {} },
  },
  // There is no account. An editor shows this when the model or its key is missing.
  authMethods: [
    {
      id: "model",
      name: "I have set up a model",
      description: "In a terminal, run: longhaul model set --preset anthropic (or openai, gemini, deepseek, ollama…)",
    },
  ],
};

/** JSON-RPC's code for wrong parameters, and the protocol's own for "sign in first" and "not found". */
const ERROR_CODES: Partial<Record<FailureCode, number>> = {
  bad_input: -32602,
  no_model: -32000,
  bad_key: -32000,
  not_found: -32002,
};
const INTERNAL_ERROR = -32603;

/** Serves one editor until it hangs up or `signal` aborts, and then ends all that its sessions started. */
export async function serveEditor(home: string, input: Readable, output: Writable, signal: AbortSignal): Promise<void> {
  const conversations = new Map<string, Conversation>();
  let capabilities: acp.ClientCapabilities = {};

  async function open(
    request: acp.NewSessionRequest | acp.ResumeSessionRequest,
    existing?: string,
  ): Promise<Conversation> {
    const scope = { workspace: workspaceAt(request.cwd), home };
    const rules = (request.additionalDirectories ?? []).map((path) => parseFolder(path, scope.workspace));
    await relocateSessions(scope);
    const id = existing ?? (await createSession(scope.workspace, home));
    const editor = editorOf(connection.client, id, capabilities);
    const conversation = createConversation({ scope, id, editor, rules, servers: request.mcpServers ?? [] });
    const earlier = conversations.get(id);
    conversations.set(id, conversation);
    await earlier?.close();
    return conversation;
  }

  function opened({ sessionId }: { sessionId: string }): Conversation {
    const conversation = conversations.get(sessionId);
    if (conversation) return conversation;
    throw new Failure("not_found", `Session ${sessionId} is not open. Load or resume it first.`);
  }

  async function close(request: { sessionId: string }): Promise<object> {
    const conversation = opened(request);
    conversations.delete(request.sessionId);
    await conversation.close();
    return {};
  }

  async function load(request: acp.LoadSessionRequest): Promise<acp.LoadSessionResponse> {
    const conversation = await open(request, request.sessionId);
    await conversation.replay();
    return conversation.introduce();
  }

  async function create(request: acp.NewSessionRequest): Promise<acp.NewSessionResponse> {
    const conversation = await open(request);
    return { sessionId: conversation.id, ...(await conversation.introduce()) };
  }

  const connection = agent({ name: "longhaul" })
    .onRequest("initialize", ({ params }) => {
      capabilities = params.clientCapabilities ?? {};
      return INTRODUCTION;
    })
    .onRequest("authenticate", () => answer(async () => void (await loadSettings(home))))
    .onRequest("session/list", ({ params }) => answer(() => listSessions(home, params.cwd)))
    .onRequest("session/new", ({ params }) => answer(() => create(params)))
    .onRequest("session/load", ({ params }) => answer(() => load(params)))
    .onRequest("session/resume", ({ params }) => answer(async () => (await open(params, params.sessionId)).introduce()))
    .onRequest("session/close", ({ params }) => answer(() => close(params)))
    .onRequest("session/prompt", ({ params, signal }) => answer(() => opened(params).prompt(params.prompt, signal)))
    .onRequest("session/set_mode", ({ params }) =>
      answer(async () => void (await opened(params).set("mode", params.modeId))),
    )
    .onRequest("session/set_config_option", ({ params }) =>
      answer(() => opened(params).set(params.configId, `${params.value}`)),
    )
    .onNotification("session/cancel", ({ params }) => conversations.get(params.sessionId)?.cancel())
    .connect(ndJsonStream(Writable.toWeb(output), Readable.toWeb(input) as ReadableStream<Uint8Array>));

  await unlessAborted(connection.closed, signal);
  await Promise.all([...conversations.values()].map((conversation) => conversation.close()));
}

/** The SDK would hide a failure's words behind "Internal error". */
async function answer<Result>(work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    const { code, message } = reportOf(error);
    throw new RequestError(ERROR_CODES[code] ?? INTERNAL_ERROR, message, { code });
  }
}

function workspaceAt(cwd: string): string {
  if (!isAbsolute(cwd)) throw new Failure("bad_input", `cwd must be an absolute path, which ${cwd} is not.`);
  return realWorkspace(cwd);
}

/** Those that have a conversation and can go on, latest first. Without `cwd`, those of every folder. */
async function listSessions(home: string, cwd?: string | null): Promise<acp.ListSessionsResponse> {
  const workspaces = cwd ? [workspaceAt(cwd)] : [...new Set(knownFolders(home).map(({ path }) => path))];
  const sessions = workspaces
    .flatMap((workspace) => findSessions({ workspace, home }))
    .filter(({ meta, readOnly, root }) => meta.model && meta.runtime !== "attached" && !readOnly && !root.earlier)
    .map(({ meta }) => meta)
    .sort((a, b) => b.updated_at - a.updated_at);
  return {
    sessions: sessions.map(({ id, workspace, title, updated_at }) => ({
      sessionId: id,
      cwd: cwd ?? workspace,
      title,
      updatedAt: new Date(updated_at).toISOString(),
    })),
  };
}
