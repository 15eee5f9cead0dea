import { chmodSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startCli } from "../support/cli.ts";
import { scratchFolder } from "../support/folder.ts";
import { calls } from "../support/model.ts";

const onPosix = test.skipIf(process.platform === "win32");

/** A home folder whose `profile` greets, asks a question, and adds `mytool` to PATH. */
function startedFromIcon(profile) {
  const HOME = scratchFolder({
    [profile]: 'echo Welcome; read answer; touch "$HOME/profile-ran"; export PATH="$HOME/tools:$PATH"\n',
    "tools/mytool": '#!/bin/sh\nif [ -n "$1" ]; then exec "$@"; fi\necho mytool ran\n',
  });
  chmodSync(join(HOME, "tools/mytool"), 0o755);
  return { HOME, SHELL: "/bin/bash", PATH: "/usr/bin:/bin" };
}

onPosix.each([".profile", ".bashrc"])("with only the system's PATH, a command finds what %s adds", async (profile) => {
  const cli = await startCli([calls("shell", { command: "mytool" })]);
  await cli.run(["run", "--yes", "Go."], { env: startedFromIcon(profile) });

  expect(cli.model.requests[1].messages.at(-1).content).toBe("mytool ran\n");
});

onPosix("so does an MCP server", async () => {
  const cli = await startCli();
  const server = join(process.cwd(), "node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");
  const mcpServers = { files: { command: "mytool", args: [process.execPath, server, "."] } };
  writeFileSync(join(cli.home, "config.json"), JSON.stringify({ mcpServers }));

  expect((await cli.run(["mcp-servers"], { env: startedFromIcon(".profile") })).stdout).toContain("list_directory");
});

onPosix("with a PATH of the person's own, the profile is not run", async () => {
  const cli = await startCli([calls("shell", { command: "mytool" })]);
  const env = startedFromIcon(".profile");
  await cli.run(["run", "--yes", "Go."], { env: { ...env, PATH: `${env.HOME}/tools:${env.PATH}` } });

  expect(cli.model.requests[1].messages.at(-1).content).toBe("mytool ran\n");
  expect(existsSync(join(env.HOME, "profile-ran"))).toBe(false);
});
