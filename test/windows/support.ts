import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { scratchFolder } from "../support/folder.ts";
import { onTestFinished } from "./cleanup.ts";

/** PowerShell under Wine is slow to start on a busy machine. */
export const PATIENCE_MS = 120_000;

export const slowTest = (name, body) => test(name, { timeout: PATIENCE_MS }, body);

/** The middle process leaves at once, so nothing but the job object links the last one to the command. */
const ORPHAN = `
const { spawn } = require("node:child_process");
const [port, depth = 0] = process.argv.slice(2).map(Number);
if (depth < 2) spawn(process.execPath, [__filename, port, depth + 1], { detached: true, stdio: "ignore" }).unref();
else require("node:net").connect(port, "127.0.0.1");
if (depth === 0) setTimeout(() => {}, ${PATIENCE_MS * 2});
`;

/** `argv` and `command` outlast the test, and leave an orphan that holds a connection to this test while it lives. */
export async function orphan() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const connected = once(server, "connection");
  const ended = connected.then(([socket]) => {
    onTestFinished(() => socket.destroy());
    return new Promise((resolve) => socket.on("error", resolve).on("close", resolve).resume());
  });
  onTestFinished(() => server.close());
  const script = join(scratchFolder({ "orphan.cjs": ORPHAN }), "orphan.cjs");
  const argv = [process.execPath, script, String(server.address().port)];
  return { argv, command: `& '${argv.join("' '")}'`, started: connected, ended };
}
