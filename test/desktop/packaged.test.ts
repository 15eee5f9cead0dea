import { execFile } from "node:child_process";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { _electron } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { scratchFolder } from "../support/folder.ts";
import { desktopFor, ELECTRON } from "./support.ts";

const run = promisify(execFile);

test("the Linux build that electron-builder makes opens and does the demo's task", { timeout: 600_000 }, async () => {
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

  const executablePath = join(
    output,
    process.arch === "x64" ? "linux-unpacked" : `linux-${process.arch}-unpacked`,
    "longhaul",
  );
  const app = await _electron.launch({
    executablePath,
    args: ["--no-sandbox", "--disable-gpu", "--demo"],
    env: await desktopFor(scratchFolder()),
  });
  onTestFinished(() => void app.process().kill("SIGKILL"));
  const page = await app.firstWindow();

  expect(await app.evaluate(({ app }) => app.isPackaged)).toBe(true);
  await page.getByRole("button", { name: "Allow this turn" }).click();
  await page.getByRole("button", { name: "Undo" }).first().waitFor();
});
