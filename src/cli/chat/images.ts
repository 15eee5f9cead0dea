import { statSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

/** Terminals paste a dropped file in quotes, with escaped spaces, or as an address. Chinese puts no space around it. */
const WORD = /"([^"\n]+)"|(?<!\w)'([^'\n]+)'|((?:\\ |[^\s"`，。：、])+)/g;
const IMAGE = /^.*\.(png|jpe?g|gif|webp)(?![\w/\\-]|\.\w)/i;

/** The images that a message names, and that exist. */
export function imagesNamedIn(text: string, workspace: string): string[] {
  const paths = [...text.matchAll(WORD)].flatMap(([, double, single, bare]) => {
    const word = double ?? single ?? bare?.replace(process.platform === "win32" ? /^$/ : /\\(.)/g, "$1") ?? "";
    const [name] = IMAGE.exec(word.replace(/^\(|^[^/\\]*@(?!\dx)/, "")) ?? [];
    if (!name) return [];
    return [name, name.replace(/^\p{Script=Han}+/u, "")].flatMap((each) => fileAt(each, workspace)).slice(0, 1);
  });
  return [...new Set(paths)];
}

function fileAt(name: string, workspace: string): string[] {
  try {
    const path = name.startsWith("file:")
      ? fileURLToPath(name)
      : resolve(workspace, name.replace(/^~(?=[/\\])/, homedir));
    // Merely looking at a network path would send the person's login to its host.
    return (!path.startsWith("\\\\") || path.startsWith(workspace)) && statSync(path).isFile() ? [path] : [];
  } catch {
    return [];
  }
}
