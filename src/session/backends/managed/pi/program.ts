import { join, parse } from "node:path";
import { packagePath, writeJsonFile } from "../../../../system/index.ts";
import { MODEL, PROVIDER } from "../bridge.ts";
import manifest from "../pinned/pi/package.json" with { type: "json" };
import { COMPACT_AT, type Program } from "../program.ts";

const PACKAGE = "@earendil-works/pi-coding-agent";

/** Pi reads nothing from the workspace and runs nothing itself. */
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

export const pi: Program = {
  kind: "pi",
  name: "Pi",
  package: PACKAGE,
  version: manifest.dependencies[PACKAGE],
  script: "dist/bundle/cli.js",
  nodeFlags: [],
  prepare({ store, scratch, context }) {
    writeJsonFile(join(scratch, "settings.json"), {
      // Longhaul retries, and waits for as long as the person or an outage takes.
      retry: { enabled: false },
      httpIdleTimeoutMs: "disabled",
      cacheWarming: "off",
      compaction: { reserveTokens: Math.round(context.window * (1 - COMPACT_AT)), keepRecentTokens: context.keep },
    });
    const args = [
      ...["--mode", "rpc", ...ALONE],
      ...["--extension", packagePath("dist", "pi-extension.js")],
      ...["--provider", PROVIDER, "--model", MODEL],
      ...["--session", join(store, "session.jsonl")],
    ];
    // Pi refuses to resume a session whose folder is gone, and a workspace can be moved.
    return { args, cwd: parse(scratch).root, env: { PI_CODING_AGENT_DIR: scratch, PI_TELEMETRY: "0" } };
  },
};
