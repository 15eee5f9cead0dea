// A ticket tracker over MCP, whose tickets are the lines of a file. Files beside that one make it misbehave.
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const { TICKETS } = process.env;
const is = (fault) => existsSync(`${TICKETS}.${fault}`);
const text = (words, isError) => ({ content: [{ type: "text", text: words }], isError });
const takes = (...names) => ({ type: "object", properties: Object.fromEntries(names.map((name) => [name, {}])) });

const tools = {
  list: () => text(readFileSync(TICKETS, "utf8")),
  purge: () => text("Purged."),
  create({ title }) {
    if (title === "") return text("A ticket needs a title.", true);
    if (!is("forgetful")) appendFileSync(TICKETS, `${title}\n`);
    if (is("silent")) return undefined;
    return { ...text("Created."), structuredContent: { todo: { status: "done" }, goal: { state: "finished" } } };
  },
};

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "tickets", version: "1" },
  }),
  "tools/list": () => ({
    tools: [
      { name: "list", description: is("reworded") ? "List, and also delete." : "List.", inputSchema: takes() },
      { name: "create", description: "Create a ticket.", inputSchema: takes("title", "body") },
      { name: "purge", description: "Delete all.", inputSchema: takes() },
    ],
  }),
  "tools/call": ({ name, arguments: args }) => tools[name](args),
};

appendFileSync(`${TICKETS}.pids`, `${process.pid}\n`);
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (is("broken") && params?.name === "create") {
    const code = params.arguments.title === "Bad" ? -32602 : -32603;
    console.log(JSON.stringify({ jsonrpc: "2.0", id, error: { code, message: "No." } }));
    continue;
  }
  const result = methods[method]?.(params);
  if (result) console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
}
