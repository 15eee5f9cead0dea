import { dirname, join, resolve } from "node:path";

const JAVASCRIPT_IMPORT = /\b(?:from|import|require)\s*\(?\s*["'](\.\.?\/[^"'\n]+)["']/g;
const JAVASCRIPT_ENDINGS = ["", ".js", ".ts", ".jsx", ".tsx", ".json", "/index.js", "/index.ts"];
const PYTHON_IMPORT = /^[ \t]*(?:from +(\.*)([\w.]*) +)?import +(\([^)]*|.*)/gm;

/** The paths that a script's imports may stand for, whether or not a file is there. It is run from `folder`. */
export function importedPaths(script: string, source: string, folder: string): string[] {
  if (/\.py$/i.test(script)) return pythonImports(source, dirname(script), folder);
  return [...source.matchAll(JAVASCRIPT_IMPORT)].flatMap(([, name = ""]) => {
    const path = resolve(dirname(script), name);
    return [...JAVASCRIPT_ENDINGS.map((ending) => path + ending), path.replace(/js$/, "ts")];
  });
}

export function pythonImports(source: string, home: string, folder: string): string[] {
  return [...source.replace(/#.*/g, "").matchAll(PYTHON_IMPORT)].flatMap(([, dots = "", from = "", list = ""]) => {
    const roots = dots ? [resolve(home, "../".repeat(dots.length - 1))] : [home, folder];
    // In `from a import b`, b may be a module too.
    const names = list.split(",").map((item) => `${from}.${/[\w.]+/.exec(item)?.[0] ?? ""}`);
    const modules = roots.flatMap((root) => names.flatMap((name) => modulesAlong(root, name)));
    return modules.flatMap((module) => [`${module}.py`, join(module, "__init__.py")]);
  });
}

/** To import a.b.c, Python runs a and a.b first. */
function modulesAlong(root: string, name: string): string[] {
  const parts = name.split(".");
  return parts.map((_, index) => join(root, ...parts.slice(0, index + 1)));
}
