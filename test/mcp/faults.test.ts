import { existsSync } from "node:fs";
import { join } from "node:path";
import { pipeline, Readable } from "node:stream";
import { expect, test } from "vitest";
import { setMcpTrust } from "../../src/session/mcp/trust.ts";
import { writeFiles } from "../support/folder.ts";
import { startSite } from "../support/web.ts";
import { isAlive, mcpBench, node, UNRULY } from "./support.ts";

test("a server that dies or floods gives a clear error, and starts again for the next call", async () => {
  const { load, text } = mcpBench({ u: UNRULY });
  await load();
  await expect(text("mcp__u__die", {})).rejects.toThrow(/"u" failed. It exited \(7\).*out of pears/);
  await expect(text("mcp__u__babble", {})).rejects.toThrow("over 5000 lines");
  await expect(text("mcp__u__swell", {})).rejects.toThrow("over 10 MB");
  expect(await text("mcp__u__pid", {})).toMatch(/^\d+$/);
});

test("names are legal and unique, Stop ends a call, and closing ends the server", async () => {
  const { load, text, stop, mcp } = mcpBench({ u: UNRULY });
  const { names } = await load();
  expect(new Set(names.filter((name) => /^[\w-]{1,64}$/.test(name))).size).toBe(8);
  const pid = Number(await text("mcp__u__pid", {}));
  const hanging = text("mcp__u__hang", {});
  await text("mcp__u__pid", {});
  stop.abort();
  await expect(hanging).rejects.toThrow("aborted");
  await mcp.close();
  await expect.poll(() => isAlive(pid), { timeout: 10_000 }).toBe(false);
});

function* endlessEvent() {
  for (;;) yield Buffer.alloc(2 ** 20, ":");
}

test("each server that cannot start is named with its cause", async () => {
  const site = await startSite({
    "/": (_, response) =>
      pipeline(Readable.from(endlessEvent()), response.setHeader("content-type", "text/event-stream"), () => {}),
  });
  const { load } = mcpBench({
    absent: { command: "longhaul-no-such-program" },
    blank: {},
    endless: { url: site.url },
    mute: { ...node("-e", "process.stdin.resume()"), timeoutMs: 200 },
    off: { ...UNRULY, disabled: true },
  });
  expect(await load()).toMatchObject({
    tools: [],
    problems: [
      expect.stringMatching(/"absent".*could not be started.*ENOENT/),
      expect.stringMatching(/"blank".*command/),
      expect.stringMatching(/"endless".*over 10 MB/),
      expect.stringMatching(/"mute".*did not answer within 0.2 s/),
    ],
  });
});

test("a workspace's list starts nothing until that very text is trusted", async () => {
  const listOf = (server) => ({ ".mcp.json": `\uFEFF${JSON.stringify({ mcpServers: { w: server } })}` });
  const { load, mcp, context, workspace } = mcpBench({}, listOf(UNRULY));
  expect(await load()).toMatchObject({ tools: [], problems: [expect.stringContaining("trust")] });
  const { digest } = (await mcp.status(context.config)).list;
  await setMcpTrust(context, digest);
  expect((await load()).names).toContain("mcp__w__pid");

  writeFiles(workspace, listOf(node("-e", "fs.writeFileSync('marker', '')")));
  expect((await load()).tools).toEqual([]);
  expect(await mcp.test(context.config, "w", context.signal)).toMatchObject({ state: "untrusted" });
  await expect(setMcpTrust(context, digest)).rejects.toThrow("changed since it was shown");
  expect(existsSync(join(workspace, "marker"))).toBe(false);
});
