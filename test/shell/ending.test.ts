import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { listens, openShell, portOf, SERVER, startHost, witness } from "./support.ts";

afterEach(() => vi.unstubAllEnvs());

/** Node has left its parent and its session by the time it runs `program`. */
function daemon(program) {
  const script =
    "require('child_process').spawn(process.argv[1], { shell: true, detached: true, stdio: 'ignore' }).unref()";
  return `"${process.execPath}" -e "${script}" ${JSON.stringify(program)}`;
}

describe.each(["on", "off"])("with LONGHAUL_SANDBOX=%s", (setting) => {
  beforeEach(() => void vi.stubEnv("LONGHAUL_SANDBOX", setting));

  test("stop: ends children that left the group, the session or their environment, or ignore SIGTERM", async () => {
    const { run, stop, workspace } = openShell();
    const { command, started, ended } = await witness(4);
    const stubborn = command.replace("require", "process.on('SIGTERM', () => {}); require");
    const call = run(
      `echo so far; ${daemon(command)}; (env -i ${command} &); ${stubborn} & ${command}; touch late.txt`,
    );
    await started;
    stop.abort();
    expect(await call).toMatchObject({ text: expect.stringMatching(/^so far\n\[Stopped/), failed: true });
    await ended();
    expect(existsSync(join(workspace, "late.txt"))).toBe(false);
  });

  test.each([
    ["the host", 1],
    ["the host's process group", -1],
  ])("SIGKILL of %s ends the whole tree", async (_, sign) => {
    const { command, started, ended, alive } = await witness(2);
    const host = await startHost(`${daemon(command)}; ${command}`);
    await started;
    process.kill(sign * host.pid, "SIGKILL");
    await ended();
    expect(alive()).toBe(0);
  });

  test("dev-server: the call returns, and the server is listed, read and stopped by its id", async () => {
    const { run, job, shell, lists } = openShell({ files: { "server.cjs": SERVER } });
    const result = await run("node server.cjs &");
    expect(result).toMatchObject({ failed: false, text: expect.stringContaining("background command bg1") });
    expect(shell.background()).toMatchObject([{ id: "bg1", command: "node server.cjs &" }]);
    const port = await portOf(result, job);

    const request = `node -e "fetch('http://127.0.0.1:${port}/page').then((r) => r.text()).then(console.log)"`;
    expect((await run(request)).text).toBe("hello\n");
    expect(await job({ id: "bg1", stop: true })).toMatchObject({
      text: expect.stringMatching(/^served \/page\n\[Stopped/),
      failed: false,
    });
    expect(await listens(port)).toBe(false);
    expect(lists).toEqual([["bg1"], []]);
  });

  test("dev-server: a daemon outlives another command's timeout, and ends on close", async () => {
    const { run, shell } = openShell();
    const { command, started, ended, alive } = await witness();
    expect((await run(daemon(command))).text).toContain("bg1");
    await started;
    await run("sleep 60", { timeout_ms: 20 });
    expect(alive()).toBe(1);
    await shell.close();
    await ended();
    expect(shell.background()).toEqual([]);
  });
});

test("hung-command: a timeout returns the output so far", async () => {
  const { run } = openShell({ settings: { bashTimeoutMs: 500 } });
  await run("true", { timeout_ms: 20_000 });
  expect(await run("echo so far; sleep 60")).toMatchObject({
    text: expect.stringMatching(/^so far\n\[Timed out/),
    failed: true,
    detail: { exit_code: null },
  });
});

test("stop: nothing starts after Stop or close", async () => {
  const stopped = openShell();
  const closed = openShell();
  const calls = [stopped.run("touch late.txt"), closed.run("touch late.txt")];
  stopped.stop.abort();
  await closed.shell.close();
  for (const { text } of await Promise.all(calls)) expect(text).toContain("Stopped");
  for (const { workspace } of [stopped, closed]) expect(existsSync(join(workspace, "late.txt"))).toBe(false);
});

test("a background command gives each piece of output once, in whole characters, and then its code", async () => {
  const { run, job, shell } = openShell();
  const command = String.raw`printf 'one \344'; until [ -e go ]; do sleep 0.02; done; printf '\270\255'; exit 5`;
  const first = await run(command, { background: true });
  expect(first).toMatchObject({ failed: false, text: expect.stringContaining("Running as background command bg1") });
  await run("touch go");
  const last = await job({ id: "bg1", wait_ms: 20_000 });
  expect(last).toMatchObject({ failed: true, detail: { exit_code: 5 } });
  expect(`${first.text}${last.text}`.replace(/\n?\[.*?\]/g, "")).toBe("one 中");
  expect(shell.background()).toEqual([]);
  await expect(job({ id: "bg9" })).rejects.toThrow("no background command bg9");
});

test("memory: 1 GB without a newline keeps its start and end, and the host exits by itself", async () => {
  const host = await startHost("printf start; head -c 1073741824 /dev/zero; printf end");
  const [report, [code]] = await Promise.all([json(host.stdout), once(host, "exit")]);
  expect(report).toMatchObject({ start: "start", end: "end", dropped: 2 ** 30 + 8 - 2 ** 21 });
  expect(report.grownMb).toBeLessThan(100);
  expect(code).toBe(0);
});

test("memory: Stop works during a flood", async () => {
  const { run, stop } = openShell();
  const { command, started } = await witness();
  const call = run(`head -c 5000000 /dev/zero; ${command} & cat /dev/zero`);
  await started;
  stop.abort();
  expect((await call).text.slice(-100)).toContain("Stopped");
});
