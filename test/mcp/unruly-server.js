// An MCP server with a tool for each way of going wrong. It also outstays the end of its input.
import { createInterface } from "node:readline";

const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));

function flood(text) {
  process.stdout.write(text, () => setImmediate(flood, text));
}

const tools = {
  pid: (id) => send({ id, result: { content: [{ type: "text", text: String(process.pid) }] } }),
  die: () => process.stderr.write("out of pears", () => process.exit(7)),
  hang() {},
  babble: () => flood("y\n".repeat(10_000)),
  swell: () => flood("y".repeat(1_000_000)),
  "a.b"() {},
  "a/b"() {},
  ["long".repeat(20)]() {},
};

console.log("A banner that is not JSON");
setInterval(() => {}, 1000);

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  process.stderr.write("a log with no line end ");
  if (method === "initialize") {
    const serverInfo = { name: "unruly", version: "1" };
    send({ id, result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo } });
  }
  if (method === "tools/list") {
    send({ id, result: { tools: Object.keys(tools).map((name) => ({ name, inputSchema: { type: "object" } })) } });
  }
  if (method === "tools/call") tools[params.name](id);
}
