import { BrowserWindow, nativeTheme, protocol, session, shell } from "electron";
import { pageFile } from "../server/index.ts";
import { packagePath } from "../system/index.ts";

const SCHEME = "longhaul";
export const PAGE = `${SCHEME}://app/`;

/** Must be called before the app is ready. */
export function registerScheme(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges: { standard: true, secure: true } }]);
}

/** The one window. It shows only our own page, which has no Node, no network and no permission but to copy. */
export function createWindow(): BrowserWindow {
  protocol.handle(SCHEME, ({ url }) => pageFile(new URL(url).pathname));
  const isAllowed = (permission: string): boolean => permission === "clipboard-sanitized-write";
  session.defaultSession.setPermissionRequestHandler((_, permission, decide) => decide(isAllowed(permission)));
  session.defaultSession.setPermissionCheckHandler((_, permission) => isAllowed(permission));
  // Otherwise Chromium downloads dictionaries.
  session.defaultSession.setSpellCheckerLanguages([]);

  const window = new BrowserWindow({
    title: "Longhaul",
    icon: packagePath("dist", "icon.png"),
    width: 1100,
    height: 720,
    minWidth: 600,
    minHeight: 420,
    autoHideMenuBar: true,
    backgroundColor: nativeTheme.shouldUseDarkColors ? "#121314" : "#f5f5f3",
    webPreferences: {
      preload: packagePath("dist", "preload.cjs"),
      contextIsolation: true,
      sandbox: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });

  const { webContents } = window;
  webContents.setWindowOpenHandler(({ url }) => {
    openOutside(url);
    return { action: "deny" };
  });
  webContents.on("will-navigate", (navigation) => {
    if (navigation.url === PAGE) return;
    navigation.preventDefault();
    openOutside(navigation.url);
  });
  return window;
}

/** Any other kind of link could start a program. */
function openOutside(url: string): void {
  if (/^(https?|mailto):/.test(url)) shell.openExternal(url).catch(console.error);
}
