import { execFile } from "node:child_process";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { scratchFolder } from "../support/folder.ts";
import { desktopFor, ELECTRON, launchApp } from "./support.ts";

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
  const { app, page, press } = await launchApp(await desktopFor(scratchFolder()), [executablePath, "--demo"]);

  expect(await app.evaluate(({ app }) => app.isPackaged)).toBe(true);
  await press("Allow this turn");
  await page.getByRole("button", { name: "Undo" }).first().waitFor();
});
