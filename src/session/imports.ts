// In standing instructions, `@docs/style.md` brings in that file, as it does for Claude Code.
import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { pathEffects, reasonsOf, type WorkArea } from "../policy/index.ts";
import { type Config, causeOf, describeReason, english, Failure } from "../protocol/index.ts";
import { withHome } from "../workspace/index.ts";
import { readSmallFile, SMALL_FILE_BYTES } from "./small-file.ts";

const CODE = /^ *(```|~~~)[\s\S]*?(?:^ *\1|(?![\s\S]))|`[^`\n]*`/gm;
const IMPORT = /(?<=^|[\s(（：，])@((?:\\ |[^\s，。；）])+)/g;
const MAX_DEPTH = 5;

/** `text`, and after it each file that it imports, once. They go into every request, so together they have one file's room. */
export async function withImports(path: string, text: string, scope: WorkArea, config: Config): Promise<string> {
  const sections = [text];
  const taken = new Set([realpathSync(path)]);
  let room = SMALL_FILE_BYTES;

  async function read(file: string, depth: number): Promise<string> {
    const [reason] = reasonsOf(pathEffects(file, "read", scope));
    if (reason) throw new Failure("refused", `that ${describeReason(reason)}`);
    if (depth > MAX_DEPTH || statSync(file).size > room)
      throw new Failure("too_large", "the imports are too large or too deep. Read it if you need it");
    const imported = (await readSmallFile(file, config)).trim();
    if (imported.includes("\0")) throw new Failure("bad_input", "it is not text");
    room -= Buffer.byteLength(imported);
    return imported;
  }

  async function follow(from: string, source: string, depth: number): Promise<void> {
    for (const { name, file } of importsIn(source, dirname(from))) {
      if (taken.has(realpathSync(file))) continue;
      taken.add(realpathSync(file));
      try {
        const imported = await read(file, depth);
        sections.push(`@${name}:\n${imported}`);
        await follow(file, imported, depth + 1);
      } catch (error) {
        sections.push(`@${name} is not included: ${english(causeOf(error))}.`);
      }
    }
  }

  await follow(path, text, 1);
  return sections.join("\n\n");
}

/** What stands in code, or names no file, is a package, a decorator or a person. */
function importsIn(text: string, folder: string): { name: string; file: string }[] {
  return [...text.replace(CODE, "").matchAll(IMPORT)].flatMap(([, written = ""]) => {
    const name = written.replaceAll("\\ ", " ").replace(/[.,;:!?)]+$/, "");
    // Windows would sign in to the computer that such a path names, just to look for it.
    if (/^[\\/]{2}/.test(name)) return [];
    const file = resolve(folder, withHome(name));
    return existsSync(file) && statSync(file).isFile() ? [{ name, file }] : [];
  });
}
