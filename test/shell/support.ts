import { spawn } from "node:child_process";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { configSchema } from "../../src/protocol/config.ts";
import { createShell } from "../../src/session/shell/shell.ts";
import { shellTools } from "../../src/session/tools/shell.ts";
import { bundle } from "../support/bundle.ts";
import { scratchFolder } from "../support/folder.ts";
import { endWithTest } from "../support/process.ts";

/** The two tools on a real shell, which is closed when the test ends. */
export function openShell({
  files = {},
  settings = {},
  workspace = scratchFolder(files),
  home = scratchFolder(),
} = {}) {
  const lists = [];
  const shell = createShell({
    workdir: workspace,
    home,
    onChange: () => lists.push(shell.background().map(({ id }) => id)),
  });
  onTestFinished(() => shell.close());
  const [tool, jobTool] = shellTools(shell);
  const stop = new AbortController();
  const context = {
    workdir: workspace,
    home,
    config: configSchema.parse(settings),
    signal: stop.signal,
    seen: new Map(),
  };
  return {
    ...{ shell, tool, context, workspace, home, lists, stop },
    run: async (command, options = {}) => tool.run(tool.input.parse({ command, ...options }), context),
    job: async (args) => jobTool.run(jobTool.input.parse(args), context),
  };
}

/**
 * Tells when processes are alive, even in a sandbox where their ids mean nothing to us: `command` starts one that
 * holds a connection to this test for as long as it lives.
 */
export async function witness(count = 1) {
  const sockets = [];
  const ends = [];
  const server = createServer();
  const started = new Promise((resolve) => {
    server.on("connection", (socket) => {
      ends.push(new Promise((closed) => socket.on("close", closed).on("error", closed).resume()));
      if (sockets.push(socket) === count) resolve(undefined);
    });
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  const { port } = server.address();
  return {
    command: `"${process.execPath}" -e "require('net').connect(${port}, '127.0.0.1')"`,
    port,
    started,
    ended: () => Promise.all(ends),
    alive: () => sockets.filter((socket) => !socket.destroyed).length,
  };
}

export const SERVER = `
const server = require("http").createServer((request, response) => {
  console.log("served " + request.url);
  response.end("hello");
});
server.listen(0, "127.0.0.1", () => console.log("ready " + server.address().port));
`;

/** The port that SERVER printed, in the call's own result or, on a busy machine, later. */
export async function portOf(result, job) {
  let { text } = result;
  while (!/ready \d+/.test(text)) text += (await job({ id: "bg1", wait_ms: 50 })).text;
  return Number(text.match(/ready (\d+)/)[1]);
}

export function listens(port) {
  return new Promise((resolve) => {
    const socket = connect(port, "127.0.0.1");
    socket.on("error", () => resolve(false));
    socket.on("connect", () => {
      socket.destroy();
      resolve(true);
    });
  });
}

export const CHINESE = "这是配置文件，请不要修改下面的设置";

/** Runs `command` in a process of its own (host.ts), which leads a process group. */
export async function startHost(command, kind = "bash") {
  const outfile = await bundle(join(import.meta.dirname, "host.ts"));
  const args = [outfile, scratchFolder(), scratchFolder(), kind, command];
  const host = spawn(process.execPath, args, { detached: true, stdio: ["ignore", "pipe", "inherit"] });
  endWithTest(host);
  return host;
}
