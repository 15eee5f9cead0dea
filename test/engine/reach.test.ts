import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { isAlive, UNRULY } from "../mcp/support.ts";
import { startApp } from "../support/engine.ts";
import { writeFiles } from "../support/folder.ts";
import { calls, says } from "../support/model.ts";

test("a server lasts from one turn to the next, and ends with its session or its entry", async () => {
  const { api, session, workspace, turn, model } = await startApp({
    config: { mcpServers: { own: { ...UNRULY, readOnlyTools: ["pid"] } } },
    script: (_, index) => (index % 2 ? says("Done.") : calls("mcp__own__pid")),
  });
  async function serverOf(id: string) {
    await turn(id, "Which process?");
    return Number(model.requests.at(-1).messages.at(-1).content);
  }
  const first = await serverOf(session);
  expect(await serverOf(session)).toBe(first);
  const second = await serverOf((await api["session/create"]({ workspace })).id);

  await api["session/delete"]({ session });
  await expect.poll(() => isAlive(first), { timeout: 10_000 }).toBe(false);
  expect(isAlive(second)).toBe(true);
  await api["mcp/remove"]({ name: "own" });
  await expect.poll(() => isAlive(second), { timeout: 10_000 }).toBe(false);
});

test("a server's header is never given back, survives an edit, and does not follow to another address", async () => {
  const { api, home } = await startApp();
  const entry = { url: "http://127.0.0.1:1/mcp", headers: { Authorization: "Bearer very-secret" } };
  await api["mcp/save"]({ name: "tickets", entry });
  await expect(api["mcp/save"]({ name: "tickets", entry })).rejects.toThrow("already named");

  const status = await api["mcp/status"]({});
  expect(JSON.stringify(status)).not.toContain("very-secret");
  await api["mcp/save"]({ name: "tickets", entry: { ...status.entries.tickets, disabled: true }, replace: true });
  const saved = JSON.parse(readFileSync(join(home, "config.json"), "utf8"));
  expect(saved.mcpServers).toEqual({ tickets: { ...entry, disabled: true } });

  const moved = { ...status.entries.tickets, url: "http://127.0.0.1:2/mcp" };
  await expect(api["mcp/save"]({ name: "tickets", entry: moved, replace: true })).rejects.toThrow("Type it again");
});

test("a list that changed after it was shown cannot be trusted", async () => {
  const { api, workspace } = await startApp({ files: { ".mcp.json": '{"mcpServers": {"a": {"command": "one"}}}' } });
  const { list } = await api["mcp/status"]({ workspace });
  writeFiles(workspace, { ".mcp.json": '{"mcpServers": {"a": {"command": "two"}}}' });
  await expect(api["mcp/trust"]({ workspace, digest: list.digest })).rejects.toMatchObject({ code: "stale_file" });
  expect(await api["mcp/test"]({ workspace, name: "a" })).toMatchObject({ state: "untrusted" });
});

test("an image that is too large, is no image, or lies elsewhere is refused", async () => {
  const { api, session } = await startApp();
  const attach = (bytes: Buffer) => api["image/attach"]({ session, data: bytes.toString("base64") });
  await expect(attach(Buffer.alloc(5 * 1024 * 1024 + 1))).rejects.toMatchObject({ code: "too_large" });
  await expect(attach(Buffer.from("<svg/>"))).rejects.toThrow("not a PNG");
  await expect(api["image/read"]({ session, name: "../meta.json" })).rejects.toMatchObject({ code: "bad_input" });
});
