import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { zstdDecompressSync } from "node:zlib";
import { expect } from "vitest";
import type { RuntimeKind } from "../../src/protocol/runtimes.ts";
import { MANAGED_KINDS } from "../../src/protocol/runtimes.ts";
import { installFolder } from "../../src/session/backends/managed/probe.ts";
import { startCli } from "../support/cli.ts";
import { scratchFolder } from "../support/folder.ts";
import { calls, type ModelRequest, type Script } from "../support/model.ts";
import { startSession } from "../support/session.ts";
import { INSTALLED_HOME } from "./install.ts";

export const RUNTIMES = ["builtin", ...MANAGED_KINDS] as const;

/** Calls to the tools that the runtime offers for files and commands. */
export function toolsOn(runtime: RuntimeKind) {
  const own = runtime !== "builtin";
  const at = (path: string) => (runtime === "dsh" ? { file_path: path } : { path });
  const names = own
    ? { read: "read", write: "write", shell: "bash" }
    : { read: "read_file", write: "write_file", shell: "shell" };
  return {
    names,
    at,
    read: (path: string, more = {}) => calls(names.read, { ...at(path), ...more }),
    write: (path: string, content = "hello\n") => calls(names.write, { ...at(path), content }),
    run: (command: string, more = {}) =>
      calls(names.shell, { command, ...(runtime === "dsh" && { description: "Run it" }), ...more }),
    edit(path: string, find: string, replacement: string) {
      if (runtime === "pi") return calls("edit", { path, edits: [{ oldText: find, newText: replacement }] });
      if (runtime === "dsh") return calls("edit", { file_path: path, old_string: find, new_string: replacement });
      return calls("edit_file", { path, find, replacement });
    },
  };
}

/** Makes the real Pi and dsh installed in this home folder. */
export function withRuntimes(home: string) {
  for (const kind of MANAGED_KINDS) {
    mkdirSync(dirname(installFolder(home, kind)), { recursive: true });
    symlinkSync(installFolder(INSTALLED_HOME, kind), installFolder(home, kind), "junction");
  }
  return home;
}

export function sessionOn(runtime: RuntimeKind, script: Script, setup: Parameters<typeof startSession>[1] = {}) {
  const managed = runtime === "builtin" ? undefined : { runtime, home: withRuntimes(scratchFolder()) };
  return startSession(script, { ...setup, managed });
}

export async function cliWithRuntimes(...scene: Parameters<typeof startCli>) {
  const cli = await startCli(...scene);
  withRuntimes(cli.home);
  return cli;
}

/** The conversation that the model was sent, without the system prompt. */
export function said(request: ModelRequest | undefined) {
  return request?.messages.slice(1).map(({ role, content }) => `${role}: ${content}`);
}

/** All the text in a session's folder. dsh keeps its record as a row of Zstandard frames. */
export function recordsIn(folder: string) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map(({ parentPath, name }) => textOf(readFileSync(join(parentPath, name)))).join("\n");
}

function textOf(bytes: Buffer): string {
  if (!bytes.subarray(0, 4).equals(Buffer.from("28b52ffd", "hex"))) return bytes.toString();
  const { buffer, engine } = zstdDecompressSync(bytes, { info: true });
  return buffer.toString() + textOf(bytes.subarray(engine.bytesWritten));
}

/** The runtime that was started from this home folder, and not the processes that watch over it. */
export function runtimeProcess(home: string) {
  const found = processesWith(`HOME=${join(home, "runtimes")}`).filter(
    ({ row }) => !/^\s*\d+ (\S*bash|cat) /.test(row),
  );
  expect(found).toHaveLength(1);
  return found[0];
}

/** The ids of the processes that have `text` in their command line or their environment. */
export function processesWith(text: string) {
  const flags = process.platform === "darwin" ? ["-axEww"] : ["axeww"];
  const rows = execFileSync("ps", [...flags, "-o", "pid=,command="], { encoding: "utf8", maxBuffer: 2 ** 26 });
  return rows
    .split("\n")
    .filter((row) => row.includes(text))
    .map((row) => ({ pid: Number.parseInt(row, 10), row }));
}
