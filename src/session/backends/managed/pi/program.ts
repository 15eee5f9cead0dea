import { randomUUID } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, parse } from "node:path";
import { fieldsOf, packagePath, parseJson, writeAtomically, writeJsonFile } from "../../../../system/index.ts";
import { MODEL, PROVIDER } from "../bridge.ts";
import manifest from "../pinned/pi/package.json" with { type: "json" };
import { COMPACT_AT, type Program } from "../program.ts";

import { findAddOns } from "./add-ons.ts";

const PACKAGE = "@earendil-works/pi-coding-agent";

/** Pi finds nothing by itself. It is handed what the person trusts, and Longhaul's extension brings its tools back gated. */
const ALONE = [
  "--offline",
  "--no-approve",
  "--no-builtin-tools",
  "--no-extensions",
  "--no-skills",
  "--no-prompt-templates",
  "--no-themes",
  "--no-context-files",
];

const FLAGS = { skills: "--skill", extensions: "--extension" };

export const pi: Program = {
  kind: "pi",
  name: "Pi",
  package: PACKAGE,
  version: manifest.dependencies[PACKAGE],
  script: "dist/bundle/cli.js",
  nodeFlags: [],
  tools: ["read", "write", "edit", "bash"],
  userFolder: () => process.env.PI_CODING_AGENT_DIR || join(homedir(), ".pi", "agent"),
  findAddOns,
  prepare({ store, scratch, context, workspace, addOns }) {
    const session = join(store, "session.jsonl");
    placeSession(session, workspace);
    writeJsonFile(join(scratch, "settings.json"), {
      // Longhaul retries, and waits for as long as the person or an outage takes.
      retry: { enabled: false },
      httpIdleTimeoutMs: "disabled",
      cacheWarming: "off",
      compaction: { reserveTokens: Math.round(context.window * (1 - COMPACT_AT)), keepRecentTokens: context.keep },
    });
    const args = [
      ...["--mode", "rpc", ...ALONE],
      ...addOns.flatMap(({ kind, entries }) => entries.flatMap(({ path }) => [FLAGS[kind], path])),
      ...["--extension", packagePath("dist", "pi-extension.js")],
      ...["--provider", PROVIDER, "--model", MODEL],
      ...["--session", session],
    ];
    // Extensions would be cached in the temporary folder, where a command could change them.
    const env = { PI_CODING_AGENT_DIR: scratch, PI_TELEMETRY: "0", JITI_FS_CACHE: "false" };
    return { args, cwd: parse(scratch).root, env };
  },
};

/** Pi works in the folder that the first line of its session names, and refuses one that is gone. A workspace can move. */
function placeSession(path: string, cwd: string): void {
  const fresh = { type: "session", version: 3, id: randomUUID(), timestamp: new Date().toISOString() };
  const stored = existsSync(path) ? readFileSync(path) : Buffer.from(`${JSON.stringify(fresh)}\n`);
  const end = stored.indexOf("\n");
  const header = fieldsOf(parseJson(stored.subarray(0, end).toString()));
  if (header.type !== "session" || header.cwd === cwd) return;
  writeAtomically(path, Buffer.concat([Buffer.from(JSON.stringify({ ...header, cwd })), stored.subarray(end)]), 0o600);
}
