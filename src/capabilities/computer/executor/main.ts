import { type CallToolResult, McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import manifest from "../../../../package.json" with { type: "json" };
import { aimInput, type Desktop, fillInput, type Report, tickInput } from "../messages.ts";
import { createFormFiller } from "./form-filler.ts";
import { screenLock } from "./lock.ts";
import { openWindows } from "./screen.ts";

// The executor: an MCP server in a process of its own. Listing its tools touches no application and asks for no permission.

// Its manifest passes on the desktop's variables, and those that are not set arrive empty.
for (const [name, value] of Object.entries(process.env)) if (value === "") delete process.env[name];

const server = new McpServer({ name: "longhaul-computer", version: manifest.version });
const form = createFormFiller();

function answer(structuredContent: Report | Desktop): CallToolResult {
  return { content: [], structuredContent };
}

server.registerTool("windows", { description: "List the open windows." }, async () => {
  const [open, lock] = await Promise.all([openWindows(), screenLock()]);
  const windows = open.map(({ application, window }) => ({ application, window }));
  return answer({ windows: windows.filter(({ application, window }) => application && window), lock });
});

server.registerTool("observe", { description: "Read one window.", inputSchema: aimInput }, async (target) =>
  answer(await form.observe(target)),
);

server.registerTool("fill", { description: "Set a text field.", inputSchema: fillInput }, async (action, { mcpReq }) =>
  answer(await form.act(action, mcpReq.signal)),
);

server.registerTool("tick", { description: "Set a check box.", inputSchema: tickInput }, async (action, { mcpReq }) =>
  answer(await form.act(action, mcpReq.signal)),
);

void server.connect(new StdioServerTransport());
