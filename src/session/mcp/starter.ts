import { createRequire } from "node:module";
import type { Launch } from "../../system/index.ts";

export const EXITED = "longhaul/exited";

/**
 * Takes the path of cross-spawn, which can start `npx.cmd` on Windows, and a command line. A process tree has one
 * output, so this keeps the server's log out of the messages, and sends the end of it when the server exits.
 */
const STARTER = `
const [crossSpawn, command, ...args] = process.argv.slice(1);
delete process.env.ELECTRON_RUN_AS_NODE;
require("node:fs").readSync(0, Buffer.alloc(1));
const server = require(crossSpawn)(command, args, { stdio: ["inherit", "inherit", "pipe"], windowsHide: true });
let log = "";
function report(ending) {
  const message = { jsonrpc: "2.0", method: "${EXITED}", params: { ...ending, log: log.trimEnd() } };
  process.stdout.write("\\n" + JSON.stringify(message) + "\\n", () => process.exit());
}
server.stderr.setEncoding("utf8").on("data", (text) => { log = (log + text).slice(-1000); });
server.on("error", (error) => report({ error: error.message }));
server.on("exit", (code, signal) => setTimeout(report, 50, { status: signal ?? code }));
`;

/** For a program that speaks JSON-RPC on its standard streams. It starts once a first byte is written to its input. */
export function throughStarter(command: string[], cwd: string, env: NodeJS.ProcessEnv): Launch {
  const crossSpawn = createRequire(import.meta.filename).resolve("cross-spawn");
  const argv: Launch["argv"] = [process.execPath, "-e", STARTER, crossSpawn, ...command];
  return { argv, cwd, env: { ...env, ELECTRON_RUN_AS_NODE: "1" } };
}
