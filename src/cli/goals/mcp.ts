import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";
import manifest from "../../../package.json" with { type: "json" };
import { Failure, reportOf } from "../../protocol/index.ts";
import { withEngine } from "../engine.ts";
import { EXIT } from "../exit.ts";
import { TOOLS } from "./mcp-tools.ts";

const identity = {
  goal: z.string(),
  agent: z.string(),
  session: z.string().optional().describe("Leave out unless your instructions give one."),
};

/** Serves the tools on standard input and output until the host closes them. */
export async function serve({ computerUse = false }: { computerUse?: boolean }): Promise<number> {
  const { close } = serveStdio(() => createServer(computerUse));
  // Closing cancels the calls that still wait, so that none claims a message for a host that has gone.
  process.stdin.on("end", () => void close());
  return EXIT.done;
}

function createServer(computerUse: boolean): McpServer {
  const server = new McpServer({ name: "longhaul", version: manifest.version });
  for (const [name, { description, input, waits, run }] of Object.entries(TOOLS)) {
    server.registerTool(
      name,
      { description, inputSchema: { ...identity, ...input } },
      async (args, { mcpReq: { _meta, signal } }) => {
        // Codex names the calling thread itself, which a model cannot get wrong.
        const session = typeof _meta?.threadId === "string" ? _meta.threadId : args.session;
        try {
          if (!session) throw new Failure("bad_input", "Give session, as in your instructions.");
          const text = await withEngine(({ api }) => run(api, { ...args, session }, computerUse), {
            repeatable: true,
            hosts: !waits,
            signal,
          });
          return { content: [{ type: "text", text }] };
        } catch (error) {
          return { content: [{ type: "text", text: reportOf(error).message }], isError: true };
        }
      },
    );
  }
  return server;
}
