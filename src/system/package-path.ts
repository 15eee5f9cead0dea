import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/** A file that ships with Longhaul, whether this code runs from its source or from a bundle. */
export function packagePath(...parts: string[]): string {
  return join(dirname(createRequire(import.meta.filename).resolve("longhaul/package.json")), ...parts);
}
