import { join } from "node:path";
import { app, dialog, session } from "electron";
import { startEngine } from "../engine/index.ts";
import { Failure, languageOf, reportOf, t, translate, WINDOW_IS_OPEN } from "../protocol/index.ts";
import { serveEngine } from "../server/index.ts";
import { homeFolder, setSystemProxy } from "../system/index.ts";
import { openShell } from "./shell.ts";
import { registerScheme } from "./window.ts";

const home = homeFolder();

async function run(): Promise<void> {
  await app.whenReady();
  setSystemProxy(systemProxy);
  const engine = await startEngine(home);
  if (!engine) throw new Failure("unavailable", t("connection.already_served", { home }));
  // The window needs no server. Other commands reach the engine through it.
  const server = await serveEngine(engine, { port: 0, desktop: true });
  const { window, show, startDemo } = await openShell(engine, { demo: process.argv.includes("--demo") });

  // Closing the window leaves the work running, and the tray brings it back.
  window.on("close", (closing) => {
    closing.preventDefault();
    window.hide();
  });
  app.on("activate", show);
  app.on("second-instance", (_, args) => {
    show();
    if (args.includes("--demo")) startDemo().catch(showError);
  });
  app.on("before-quit", (quitting) => quitting.preventDefault());
  app.once("before-quit", () => {
    server.close();
    engine.close().then(() => app.exit(0), giveUp);
  });
  console.log(WINDOW_IS_OPEN);
}

/** Chromium reads the system's settings, scripts and exceptions, and answers as `PROXY host:port;DIRECT`. */
async function systemProxy(url: string): Promise<string> {
  const [, kind, address] =
    /\b(?:DIRECT|(PROXY|HTTPS) ([^;]+))/.exec(await session.defaultSession.resolveProxy(url)) ?? [];
  return address ? `${kind === "HTTPS" ? "https" : "http"}://${address}` : "";
}

function showError(error: unknown): void {
  dialog.showErrorBox("Longhaul", translate(reportOf(error), languageOf("system", app.getLocale())));
}

function giveUp(error: unknown): void {
  console.error(reportOf(error).message);
  showError(error);
  app.exit(1);
}

app.setName("Longhaul");
// Electron allows one instance for each data folder, and so for each home.
app.setPath("userData", join(home, "desktop"));
// Windows shows notifications only under the id of the installer's shortcut, which is `appId` in electron-builder.yml.
if (process.platform === "win32") app.setAppUserModelId(app.isPackaged ? "dev.longhaul.desktop" : process.execPath);

if (app.requestSingleInstanceLock()) {
  registerScheme();
  run().catch(giveUp);
} else {
  console.log(WINDOW_IS_OPEN);
  app.exit(0);
}
