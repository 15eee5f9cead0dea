import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { join } from "node:path";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { createServer as createEverything } from "@modelcontextprotocol/server-everything/dist/server/index.js";
import { afterEach, expect, test, vi } from "vitest";
import { serveLocally } from "../support/web.ts";
import { mcpBench, reference } from "./support.ts";

afterEach(() => vi.unstubAllEnvs());

test("the reference servers work over stdio, behind the gate, and without our key", async () => {
  vi.stubEnv("LONGHAUL_API_KEY", "sk-ours-4c1d9e");
  vi.stubEnv("THEIRS", "their-token-77aa");
  const variable = (name) => `\${${name}}`;
  const { load, text, run, effect, workspace } = mcpBench(
    {
      files: { ...reference("filesystem", "."), readOnlyTools: ["list_directory"] },
      all: { ...reference("everything"), env: { TOKEN: variable("THEIRS") } },
      greedy: { ...reference("everything"), env: { KEY: variable("LONGHAUL_API_KEY") } },
    },
    { "梨.txt": "甜" },
  );
  const { tools, names, problems } = await load();
  expect(problems).toEqual([expect.stringMatching(/"greedy".*LONGHAUL_API_KEY/)]);
  expect(names).toEqual(names.toSorted());
  expect(tools.find(({ name }) => name === "mcp__all__echo").parameters).toMatchObject({ required: ["message"] });

  expect(await text("mcp__files__read_text_file", { path: join(workspace, "梨.txt") })).toBe("甜");
  expect(await run("mcp__all__get-sum", { a: "one" })).toMatchObject({ failed: true });
  expect((await run("mcp__all__get-tiny-image", {})).images[0].subarray(1, 4).toString()).toBe("PNG");
  const environment = await text("mcp__all__get-env", {});
  expect(environment).toContain('"TOKEN": "[masked secret: TOKEN]"');
  expect(environment).not.toMatch(/sk-ours|THEIRS/);

  // The server marks both of these as read-only.
  expect(await effect("mcp__files__read_text_file", {})).toMatchObject({ class: "write" });
  expect(await effect("mcp__files__list_directory", {})).toEqual({ class: "read" });
});

test("a reference server works over HTTP, and is found again after it restarts", async () => {
  let transport: StreamableHTTPServerTransport;
  async function restart() {
    transport = new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID });
    await createEverything().server.connect(transport);
  }
  const server = createServer((request, response) => {
    if (request.headers.authorization !== "Bearer right") response.writeHead(401).end();
    else if (request.url === "/mcp") response.writeHead(307, { location: "/mcp/" }).end();
    else void transport.handleRequest(request, response);
  });
  const url = `http://127.0.0.1:${await serveLocally(server)}/mcp`;
  const { load, text } = mcpBench({
    far: { type: "http", url, headers: { Authorization: "Bearer right" } },
    shut: { url },
  });

  for (const message of ["你好", "again"]) {
    await restart();
    expect((await load()).problems).toEqual([expect.stringMatching(/"shut".*HTTP 401/)]);
    expect(await text("mcp__far__echo", { message })).toBe(`Echo: ${message}`);
  }
});
