import { expect, test } from "vitest";
import { resultOf } from "../../src/session/mcp/result.ts";
import { acceptableSchema, unquoted } from "../../src/session/mcp/schema.ts";
import { calls, fails, says } from "../support/model.ts";
import { startSession } from "../support/session.ts";
import { startServer } from "./serve.ts";
import { mcpBench, node } from "./support.ts";

const takes = (properties) => ({ type: "object", properties });
const namesIn = (body) => JSON.parse(body).tools.map((tool) => tool.function.name);
const numbered = (count) => Array.from({ length: count }, (_, index) => ({ name: `tool_${index}` }));

test.for([
  [{ type: "number" }, "2", 2],
  [{ type: "integer" }, "2.5", "2.5"],
  [{ type: "integer" }, "12345678901234567891", "12345678901234567891"],
  [{ type: "boolean" }, "False", false],
  [{ type: "string" }, "007", "007"],
  [{ type: ["string", "number"] }, "2", "2"],
  [{}, "2", "2"],
  [{ enum: [1, 2] }, "2", 2],
  [{ anyOf: [{ type: "number" }, { type: "null" }] }, "2", 2],
  [{ type: "array", items: { type: "number" } }, '["1", 2]', [1, 2]],
  [{ type: "array", items: { $ref: "#/$defs/row" } }, [{ id: "7", n: "7" }], [{ id: "7", n: 7 }]],
  [{ $ref: "#/properties/value" }, "2", "2"],
])("for %j, %j is sent as %j", ([schema, given, sent]) => {
  const root = {
    ...takes({ value: schema }),
    $defs: { row: takes({ id: { type: "string" }, n: { type: "number" } }) },
  };
  expect(unquoted({ value: given }, root)).toEqual({ value: sent });
});

test("a schema is completed at any depth, and values that only look like one are left", () => {
  const [bare, whole] = [{ type: "array" }, { type: "array", items: {} }];
  const schemaWith = (list) => ({
    ...takes({ rows: { type: "array", items: list }, default: { anyOf: [list], default: bare } }),
    $defs: { list },
  });
  expect(acceptableSchema(schemaWith(bare))).toEqual(schemaWith(whole));
  expect(acceptableSchema({ type: "object", oneOf: [takes({ a: bare }), takes({ b: {} })] })).toEqual(
    takes({ a: whole, b: {} }),
  );
});

test.for([
  ["2 orders", { orders: [{ id: "A-17" }] }, '2 orders\n{"orders":[{"id":"A-17"}]}'],
  ['{ "b": 2, "a": 1 }', { a: 1, b: 2 }, '{ "b": 2, "a": 1 }'],
  ["a file's text", { content: "a file's text" }, "a file's text"],
  ["[1, 2]", { result: [1, 2] }, "[1, 2]"],
])("the text %j with the data %j reads %j", ([text, structuredContent, expected]) => {
  expect(resultOf({ content: [{ type: "text", text }], structuredContent }, String).text).toBe(expected);
});

const MODERN_PROGRAM = `
import { McpServer } from "${import.meta.resolve("@modelcontextprotocol/server")}";
import { serveStdio } from "${import.meta.resolve("@modelcontextprotocol/server/stdio")}";
serveStdio(() => {
  const server = new McpServer({ name: "new", version: "1" });
  server.registerTool("hello", {}, () => ({ content: [{ type: "text", text: "Hello." }] }));
  return server;
}, { legacy: "reject" });`;

test("servers that speak only the 2026-07-28 revision work, over HTTP and stdio", async () => {
  const inputSchema = takes({ region: { type: "string", "x-mcp-header": "Region" } });
  const answer = (headers) => ({ content: [{ type: "text", text: headers.get("mcp-param-region") }] });
  const { url } = await startServer([{ name: "where", inputSchema, answer }], {
    legacy: "reject",
    instructions: "Hi.",
  });
  const { load, text } = mcpBench({ far: { url }, near: node("--input-type=module", "-e", MODERN_PROGRAM) });
  expect(await load()).toMatchObject({ problems: [], instructions: [expect.stringContaining("> Hi.")] });
  expect(await text("mcp__far__where", { region: "north" })).toBe("north");
  expect(await text("mcp__near__hello", {})).toBe("Hello.");
});

test("a server's instructions reach the model, and the person approves the arguments that it will get", async () => {
  const wait = { name: "wait", inputSchema: takes({ seconds: { type: "number" } }) };
  const { url, called } = await startServer([wait], { instructions: "Wait before you look." });
  const app = await startSession([calls("mcp__s__wait", { seconds: "2" }), says("Done.")], {
    config: { mcpServers: { s: { url } } },
    approve: () => ({ allow: true }),
  });
  await app.turn("Wait");
  expect(JSON.parse(app.model.bodies[0]).messages[0].content).toMatch(/MCP server "s".*\n> Wait before you look\./);
  expect(JSON.parse(app.approvals[0].preview.text)).toEqual({ seconds: 2 });
  expect(called).toEqual([["wait", { seconds: 2 }]]);
});

test("many tools are looked up, in requests that only grow, and each is judged as itself", async () => {
  const refund = { name: "refund", description: "Pay an order back.", inputSchema: takes({ sum: { type: "number" } }) };
  const [big, small] = await Promise.all([startServer([...numbered(300), refund]), startServer(numbered(3))]);
  const through = (name, args = {}) => calls("call_tool", { name: `mcp__big__${name}`, arguments: args });
  const script = [
    calls("find_tools", { query: "pay back orders" }),
    through("refund", { sum: "5" }),
    through("tool_1"),
    through("tool_2"),
    calls("mcp__big__tool_1", {}),
    through("refunds"),
    says("Done."),
  ];
  const app = await startSession(script, {
    config: { mcpServers: { big: { url: big.url, readOnlyTools: ["tool_1"] }, small: { url: small.url } } },
    approve: () => ({ allow: false }),
  });
  const rules = [{ kind: "command", words: ["mcp__big__refund"] }];
  expect(await app.turn("Refund", { rules })).toMatchObject({ reason: "completed" });

  const offered = namesIn(app.model.bodies[0]).filter((name) => /^mcp__|_tools?$/.test(name));
  expect(offered).toEqual([...numbered(3).map(({ name }) => `mcp__small__${name}`), "find_tools", "call_tool"]);
  expect(app.model.bodies.at(-1).startsWith(app.model.bodies[0].slice(0, -2))).toBe(true);
  expect(JSON.parse(app.results()[0].content)).toMatchObject({
    name: "mcp__big__refund",
    parameters: refund.inputSchema,
  });
  expect(app.approvals.map(({ tool }) => tool)).toEqual(["mcp__big__tool_2"]);
  expect(big.called).toEqual([["refund", { sum: 5 }], ...Array(2).fill(["tool_1", {}])]);
  expect(app.results().at(-1).content).toContain("Names like it: mcp__big__refund");
  app.expectAccounted();
});

test("a request never holds more than 128 tools", async () => {
  const { url } = await startServer(numbered(60));
  const app = await startSession([says("Hello.")], { config: { mcpServers: { s: { url } } } });
  const tools = numbered(200).map(({ name }) => ({ name, description: name, parameters: takes({}) }));
  await app.turn("Hello", { tools });
  expect(namesIn(app.model.bodies[0])).toHaveLength(128);
  expect(app.model.bodies[0]).toContain("mcp__s__{tool_0, ");
});

test("a tool that the service still refuses is left out, with a warning", async () => {
  const { url } = await startServer([{ name: "get_rate" }, { name: "get_rate_limit" }]);
  const refusal = fails(400, { message: "Invalid schema for function 'mcp__s__get_rate_limit': no." });
  const app = await startSession([refusal, says("Hello.")], { config: { mcpServers: { s: { url } } } });
  expect(await app.turn("Hello")).toMatchObject({ reason: "completed" });
  expect(namesIn(app.model.bodies[1]).filter((name) => name.startsWith("mcp__"))).toEqual(["mcp__s__get_rate"]);
  expect(app.warnings()).toEqual([expect.stringContaining("refused the tool mcp__s__get_rate_limit")]);
  app.expectAccounted();
});
