import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";

/** Our environment without our key, and without what would make every Electron program run as plain Node. */
export function childEnvironment(): NodeJS.ProcessEnv {
  const isOurs = (name: string): boolean => /^(LONGHAUL_API_KEY|ELECTRON_RUN_AS_NODE)$/i.test(name);
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !isOurs(name)));
}

/** The path of a program on PATH. The current folder is not searched, because a workspace can ship any name. */
export function findProgram(name: string): string | undefined {
  const file = process.platform === "win32" ? `${name}.exe` : name;
  return (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => folder.replace(/^"(.*)"$/, "$1"))
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, file))
    .find(isProgram);
}

export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** A program that comes with Windows. */
export function windowsProgram(path: string): string {
  return join(process.env.SystemRoot ?? "C:\\Windows", "System32", path);
}

export const WINDOWS_POWERSHELL = windowsProgram("WindowsPowerShell\\v1.0\\powershell.exe");
