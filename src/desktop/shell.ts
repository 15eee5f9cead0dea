import { app, type BrowserWindow, dialog, ipcMain, Menu, nativeImage, nativeTheme, Tray } from "electron";
import type { Engine, Link } from "../engine/index.ts";
import type { ClientEvent, EngineEvent, Preferences, Subject } from "../protocol/index.ts";
import { apiOver, EVENT_CHANNEL, languageOf, METHOD_NAMES, resultOf } from "../protocol/index.ts";
import { packagePath } from "../system/index.ts";
import { applicationMenu, textMenu, trayMenu } from "./menus.ts";
import { createNotifier } from "./notices.ts";
import { createWindow, PAGE } from "./window.ts";
import { WORDS } from "./words.ts";

export type Shell = { window: BrowserWindow; show(): void; startDemo(): Promise<void> };

const TRAY_PIXELS = 18;

/** Joins the window, the menus, the tray and the notifications to the engine. */
export async function openShell(engine: Engine, { demo }: { demo: boolean }): Promise<Shell> {
  const window = createWindow();
  const tray = new Tray(nativeImage.createFromPath(packagePath("dist", "icon.png")).resize({ width: TRAY_PIXELS }));
  const link = engine.link(hear, { pickFolder: () => pickFolder(window) });
  const api = apiOver(async (name, input) => resultOf(await link.call(name, input)));
  let language = languageOf("system", app.getLocale());
  let applied = "";
  const goals = await api["goal/list"]({}).catch(() => []);
  const notify = createNotifier({ goals, language: () => language, isVisible, show: showSubject });
  engine.link(notify);

  function tell(event: ClientEvent): void {
    if (!window.isDestroyed()) window.webContents.send(EVENT_CHANNEL, event);
  }

  function hear(event: EngineEvent): void {
    if (window.isDestroyed()) return;
    tell(event);
    if (event.type === "preferences") apply(event.preferences);
  }

  function apply({ language: preferred, theme }: Preferences): void {
    nativeTheme.themeSource = theme;
    language = languageOf(preferred, app.getLocale());
    if (language === applied) return;
    applied = language;
    Menu.setApplicationMenu(applicationMenu(WORDS[language], (command) => showWith({ type: "menu", command })));
    tray.setContextMenu(trayMenu(WORDS[language], show));
  }

  function show(): void {
    if (window.isMinimized()) window.restore();
    window.show();
  }

  function showWith(event: ClientEvent): void {
    show();
    tell(event);
  }

  function showSubject(subject: Subject): void {
    showWith({ type: "show", subject });
  }

  /** The sidebar shows how each goal stands, whatever else is in view. */
  function isVisible(subject: Subject): boolean {
    const isAtWindow = !window.isDestroyed() && window.isVisible() && window.isFocused();
    return isAtWindow && ("goal" in subject || subject.session === link.viewing());
  }

  async function startDemo(): Promise<void> {
    showSubject({ session: (await api["demo/start"]({ language })).id });
  }

  exposeMethods(link);
  tray.on("click", show).setToolTip("Longhaul");
  window.webContents.on("context-menu", (_, { isEditable, selectionText }) => {
    if (isEditable || selectionText) textMenu(WORDS[language], isEditable).popup({ window });
  });
  apply(await api["preferences/get"]({}));
  if (demo) await startDemo();
  await window.loadURL(PAGE);
  return { window, show, startDemo };
}

function exposeMethods(link: Link): void {
  for (const name of METHOD_NAMES) {
    ipcMain.handle(name, ({ senderFrame }, input: unknown) => {
      if (!senderFrame?.url.startsWith(PAGE)) throw new Error("Only Longhaul's own page may call the engine.");
      return link.call(name, input);
    });
  }
}

async function pickFolder(window: BrowserWindow): Promise<string | null> {
  const { filePaths } = await dialog.showOpenDialog(window, { properties: ["openDirectory", "createDirectory"] });
  return filePaths[0] ?? null;
}
