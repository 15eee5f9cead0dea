import { spawn } from "node:child_process";
import { once } from "node:events";
import { dirname, extname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { Failure, t } from "../../protocol/index.ts";
import { childEnvironment } from "../../system/index.ts";
import { type ExistingFile, readStart } from "../../workspace/index.ts";

/** Kinds that a system only displays. Not HTML or SVG, whose scripts a browser runs, nor Office files with macros. */
const DISPLAYED =
  /^\.(pdf|docx|xlsx|pptx|csv|tsv|txt|log|md|markdown|json|png|jpe?g|gif|webp|avif|bmp|tiff?|heic|mp[34]|m4a|wav|mov|webm)$/i;

/** Some systems go by a file's content, whatever its name: a script, a program, a launcher or a web page. */
const RUNNABLE =
  /^(#!|\x7fELF|MZ.*\0|[\xce\xcf]\xfa\xed\xfe|\xca\xfe\xba\xbe)|\[Desktop Entry\]|<(!doctype html|html|script|svg)/is;
const SNIFF_BYTES = 512;

/** A launcher that has not failed by then has become the program that it started. */
const LAUNCH_MS = 2000;

export function canOpen(file: ExistingFile): boolean {
  return DISPLAYED.test(extname(file.real)) && !RUNNABLE.test(readStart(file, SNIFF_BYTES).toString("latin1"));
}

export async function openFile(file: ExistingFile): Promise<void> {
  if (!canOpen(file)) throw new Failure("refused", t("preview.could_run", { path: file.path }));
  await launch(file, { win32: [`"${file.real}"`], darwin: [file.real], other: [file.real] });
}

/** On macOS a folder can be a program, so it is never opened itself. */
export function revealFile(file: ExistingFile): Promise<void> {
  return launch(file, { win32: [`/select,"${file.real}"`], darwin: ["-R", file.real], other: [dirname(file.real)] });
}

/** Not through the `open` package, which on Windows puts the name in a PowerShell string, where `$(…)` would run. */
async function launch({ path }: ExistingFile, args: Record<"win32" | "darwin" | "other", string[]>): Promise<void> {
  const system = process.platform === "win32" || process.platform === "darwin" ? process.platform : "other";
  const explorer = join(process.env.SystemRoot ?? "C:\\Windows", "explorer.exe");
  const child = spawn({ win32: explorer, darwin: "/usr/bin/open", other: "xdg-open" }[system], args[system], {
    env: childEnvironment(),
    detached: true,
    stdio: "ignore",
    windowsVerbatimArguments: true,
    argv0: system === "win32" ? "explorer.exe" : undefined,
  });
  child.unref();
  // Explorer ends with status 1 when all is well.
  const failed = once(child, "exit").then(
    ([status]) => status !== 0 && system !== "win32",
    () => true,
  );
  if (await Promise.race([failed, setTimeout(LAUNCH_MS, false, { ref: false })]))
    throw new Failure("unavailable", t("preview.no_opener", { path }));
}
