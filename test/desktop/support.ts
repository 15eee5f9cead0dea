import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { _electron } from "playwright-core";
import { onTestFinished } from "vitest";
import { watchForFaults } from "../support/browser.ts";
import { environmentFor } from "../support/engine.ts";
import { endWithTest } from "../support/process.ts";

export const MAIN = resolve("dist/desktop.js");

/** The package gives the path of its program, which is in ELECTRON_OVERRIDE_DIST_PATH when that is set. */
export const ELECTRON: string = createRequire(import.meta.url)("electron");

/** The environment of an app for this home folder. On Linux it gets a display of its own. */
export async function desktopFor(home: string) {
  const { ELECTRON_RUN_AS_NODE, WAYLAND_DISPLAY, ...env } = environmentFor(home);
  if (process.platform !== "linux") return env;
  const xvfb = spawn("Xvfb", ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x800x24"]);
  endWithTest(xvfb, "SIGTERM");
  await once(xvfb, "spawn");
  const [number] = await once(xvfb.stdout, "data");
  return { ...env, DISPLAY: `:${String(number).trim()}`, DBUS_SESSION_BUS_ADDRESS: "disabled:", LANGUAGE: "en" };
}

export async function launchApp(env: Record<string, string>, [executablePath, ...args] = [ELECTRON, MAIN]) {
  const app = await _electron.launch({ executablePath, args: ["--no-sandbox", "--disable-gpu", ...args], env });
  const child = app.process();
  // Chromium's helpers write in the home folder too. They hold the same pipes, so this waits for all of them.
  const exited = once(child, "close");
  async function kill() {
    child.kill("SIGKILL");
    await exited;
  }
  onTestFinished(kill);
  const page = await app.firstWindow();
  page.setDefaultTimeout(20_000);
  watchForFaults(page);

  return {
    app,
    page,
    kill,
    async quit() {
      await app.evaluate(({ app }) => void setImmediate(() => app.quit()));
      return (await exited)[0];
    },
    async say(text: string) {
      await page.getByLabel("Message", { exact: true }).fill(text);
      await page.keyboard.press("Enter");
    },
    press: (name: string) => page.getByRole("button", { name }).last().click(),
    shows: (text: string) => page.getByText(text).first().waitFor(),
    isVisible: () => app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].isVisible()),
    chooseMenu: (id: string) =>
      app.evaluate(({ Menu }, item) => Menu.getApplicationMenu().getMenuItemById(item).click(), id),
  };
}
