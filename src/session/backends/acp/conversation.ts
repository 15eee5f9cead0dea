// The agent keeps its own record of the conversation. This finds it again, and says what the agent has yet to hear.
import { join } from "node:path";
import type { AgentCapabilities, ClientContext, ContentBlock, NewSessionRequest } from "@agentclientprotocol/sdk";
import { PROTOCOL_VERSION, RequestError } from "@agentclientprotocol/sdk";
import * as z from "zod";
import manifest from "../../../../package.json" with { type: "json" };
import type { Message } from "../../../protocol/index.ts";
import { callsOf, Failure, t, worded } from "../../../protocol/index.ts";
import { readJsonFile, writeJsonFile } from "../../../system/index.ts";
import { startOf } from "../../context/clip.ts";
import { imageLoader } from "../../ledger/images.ts";
import type { Turn } from "../../loop/turn.ts";
import { SERVER_NAME } from "./lent-tools.ts";

export type Conversation = {
  sessionId: string;
  /** What has been said since the agent last spoke. */
  nextPrompt(): ContentBlock[];
  /** Takes the session's total cost as the agent reports it, and gives what is new in it. */
  costSince(total: number): number;
};

/** `acp.json`, in the session's folder. A fork has none. */
const stored = z.object({ sessionId: z.string(), cwd: z.string(), cost: z.number() });
type Stored = z.infer<typeof stored>;

const RECAP_CHARS = 40_000;
const STEP_CHARS = 1000;
const RECAP = "[Longhaul] You have no record of this conversation so far. It went as follows:";
const GO_ON = "[Longhaul] Go on from where you were.";

export async function openConversation(
  turn: Turn,
  { agent, name }: { agent: ClientContext; name: string },
  place: NewSessionRequest,
): Promise<Conversation> {
  const { history, folder } = turn.thread;
  // With no file system or terminal of ours on offer, it uses its own, in its sandbox.
  const { protocolVersion, agentCapabilities = {} } = await agent.request("initialize", {
    protocolVersion: PROTOCOL_VERSION,
    clientInfo: { name: "longhaul", version: manifest.version },
    clientCapabilities: {},
  });
  if (protocolVersion !== PROTOCOL_VERSION)
    throw new Failure("bad_config", t("acp.other_protocol", { name, version: String(protocolVersion) }));

  const file = join(folder, "acp.json");
  const earlier = await readJsonFile(file, stored).catch(() => undefined);
  // Agents file their sessions by folder, and go on working in the one where a session began.
  const resumed =
    earlier?.cwd === place.cwd && (await resume(agent, agentCapabilities, { ...place, sessionId: earlier.sessionId }));
  const state: Stored = resumed
    ? earlier
    : { sessionId: (await agent.request("session/new", place)).sessionId, cwd: place.cwd, cost: 0 };
  let isNew = !resumed;
  let sent = history.findLastIndex(({ role }) => role !== "user") + 1;
  if (isNew && sent > 0) turn.thread.emit({ type: "warning", ...worded(t("acp.starts_afresh", { name })) });
  const save = (): void => writeJsonFile(file, state);

  function nextPrompt(): ContentBlock[] {
    const news = history.slice(sent).filter((message) => message.role === "user");
    const names = (turn.lent ?? []).map((tool) => tool.name).join(", ");
    const texts = [
      isNew && sent > 0 ? `${RECAP}\n${recapOf(history.slice(0, sent))}\n[Longhaul] End of the record.` : "",
      ...news.map(({ content, skill }) => [content, skill?.body].filter(Boolean).join("\n\n")),
      news.length === 0 ? GO_ON : "",
      names && `[Longhaul] These tools are on the MCP server "${SERVER_NAME}": ${names}.`,
    ];
    const images = news.flatMap(({ images = [] }) => images.flatMap((image) => imageLoader(folder)(image) ?? []));
    const seesImages = agentCapabilities.promptCapabilities?.image;
    if (images.length > 0 && !seesImages)
      turn.thread.emit({ type: "warning", ...worded(t("acp.no_images", { name })) });
    // Only now, since a session that has not had the recap must not be resumed.
    if (isNew) save();
    [isNew, sent] = [false, history.length];
    return [
      { type: "text", text: texts.filter(Boolean).join("\n\n") },
      ...(seesImages ? images : []).map(
        ({ base64, mediaType }): ContentBlock => ({ type: "image", data: base64, mimeType: mediaType }),
      ),
    ];
  }

  function costSince(total: number): number {
    // Some count from zero each time that they start.
    const added = total >= state.cost ? total - state.cost : total;
    state.cost = total;
    if (added > 0) save();
    return added;
  }

  return { sessionId: state.sessionId, nextPrompt, costSince };
}

/** False if the agent keeps no sessions, or has lost this one. */
async function resume(
  agent: ClientContext,
  { sessionCapabilities, loadSession }: AgentCapabilities,
  session: NewSessionRequest & { sessionId: string },
): Promise<boolean> {
  if (!sessionCapabilities?.resume && !loadSession) return false;
  try {
    await (sessionCapabilities?.resume
      ? agent.request("session/resume", session)
      : agent.request("session/load", session));
    return true;
  } catch (error) {
    if (error instanceof RequestError) return false;
    throw error;
  }
}

/** The latest of what was said and done, with each call and result cut short. */
function recapOf(messages: readonly Message[]): string {
  const lines = messages.flatMap((message) => [
    `${message.role}: ${message.role === "tool" ? startOf(message.content, STEP_CHARS) : message.content}`,
    ...callsOf(message).map((call) => `call: ${call.name} ${startOf(call.arguments, STEP_CHARS)}`),
  ]);
  return lines.join("\n").slice(-RECAP_CHARS).toWellFormed();
}
