import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { scratchFolder } from "../support/folder.ts";
import { desktopFor, ELECTRON, launchApp } from "./support.ts";

const run = promisify(execFile);

test("the Debian package installs, and runs both demos and the command line with no Node on PATH", {
  timeout: 600_000,
}, async () => {
  const output = scratchFolder();
  // Built around the Electron that is already here, so that nothing is downloaded.
  const { stdout: version } = await run(ELECTRON, ["-p", "process.versions.electron"], {
    env: { ELECTRON_RUN_AS_NODE: "1" },
  });
  const settings = [
    `-c.electronDist=${dirname(ELECTRON)}`,
    `-c.electronVersion=${version.trim()}`,
    `-c.directories.output=${output}`,
  ];
  await run("npm", ["run", "package", "--", "--linux", "dir", ...settings]);

  await run(process.execPath, ["scripts/deb.js", output]);
  // Not under the temporary folder, which the sandbox hides from commands.
  const root = mkdtempSync(join(resolve("node_modules"), ".installed-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const deb = readdirSync(output).find((name) => name.endsWith(".deb"));
  await run("dpkg", [
    `--root=${root}`,
    "--force-depends,not-root",
    `--log=${root}/log`,
    "--install",
    join(output, deb),
  ]);

  const home = scratchFolder();
  // With TERM set, it asks no login shell for more folders.
  const env = { ...(await desktopFor(home)), PATH: pathWithoutNode(), TERM: "dumb" };
  await expect(run("sh", ["-c", "command -v node"], { env })).rejects.toThrow();
  const { app, page, press, quit } = await launchApp(env, [join(root, "opt/Longhaul/longhaul"), "--demo"]);
  expect(await app.evaluate(({ app }) => app.isPackaged)).toBe(true);
  await press("Allow this turn");
  await page.getByRole("button", { name: "Undo" }).first().waitFor();
  await quit();

  const longhaul = (...args) => run(join(root, "usr/bin/longhaul"), args, { env, cwd: scratchFolder() });
  const ledgers = await run("find", [home, "-name", "messages.jsonl", "-exec", "cat", "{}", "+"]);
  const exits = [...ledgers.stdout.matchAll(/"exit_code":(\d+)/g)].map(([, code]) => code);
  expect(exits).toEqual(["1", "0"]);
  expect((await longhaul("goal", "demo")).stderr).toContain("Goal: verified. The work is in your folder.");
});

/** A folder of links to the system's programs, all but Node. */
function pathWithoutNode() {
  const folder = mkdtempSync(join(resolve("node_modules"), ".programs-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const name of readdirSync("/usr/bin").filter((each) => !/^(node|npm|npx)/.test(each)))
    symlinkSync(join("/usr/bin", name), join(folder, name));
  return folder;
}
