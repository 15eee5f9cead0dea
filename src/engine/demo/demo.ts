import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { readRequest, streamEnd, streamText } from "../../model/index.ts";
import type { SessionSummary } from "../../protocol/index.ts";
import { configSchema } from "../../protocol/index.ts";
import { loadSettings, type Settings } from "../../system/index.ts";
import { nextGoalReply } from "../goals/demo.ts";
import { nextReply } from "./script.ts";

export type Demo = {
  /** The person's own settings, except in the demo's folder, where the model is the script. */
  settingsFor(session: Pick<SessionSummary, "demo" | "choice">): Promise<Settings>;
  close(): Promise<void>;
};

const PIECE = /.{1,12}/gsu;
const PIECE_MS = 15;
/** Slow enough to watch three agents side by side. */
const GOAL_PIECE_MS = 90;

export function createDemo(home: string): Demo {
  let listening: Promise<Server> | undefined;
  return {
    async settingsFor({ demo, choice }) {
      if (!demo) return loadSettings(home, choice);
      listening ??= listen();
      const { port } = (await listening).address() as AddressInfo;
      const model = { name: "demo", model: "scripted-demo", baseUrl: `http://127.0.0.1:${port}/v1` };
      return { config: configSchema.parse({}), model };
    },
    async close() {
      (await listening)?.close().closeAllConnections();
    },
  };
}

async function listen(): Promise<Server> {
  const server = createServer((request, response) => answer(request, response).catch(() => response.destroy()));
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { messages } = readRequest(await json(request));
  const forGoal = nextGoalReply(messages);
  const { text, calls } = forGoal ?? nextReply(messages);

  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const piece of text.match(PIECE) ?? []) {
    response.write(streamText(piece));
    await sleep(forGoal ? GOAL_PIECE_MS : PIECE_MS);
  }
  const encoded = calls.map(({ id, name, args }) => ({ id, name, arguments: JSON.stringify(args) }));
  response.end(streamEnd({ text: "", calls: encoded }));
}
