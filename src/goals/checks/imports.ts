import { dirname, join, resolve } from "node:path";

export const PYTHON_NAME = /\.py$/i;

const JAVASCRIPT_IMPORT = /\b(?:from|import|require)\s*\(?\s*["'](\.\.?\/[^"'\n]+)["']/g;
const JAVASCRIPT_ENDINGS = ["", ".js", ".ts", ".jsx", ".tsx", ".json", "/index.js", "/index.ts"];
const PYTHON_IMPORT = /^[ \t]*(?:from +(\.*)([\w.]*) +)?import +(\([^)]*|.*)/gm;

/** What a script imports, as it spells it. */
export function importsOf(script: string, source: string): string[] {
  if (PYTHON_NAME.test(script)) return pythonImports(source);
  return [...source.matchAll(JAVASCRIPT_IMPORT)].map(([, name = ""]) => name);
}

/** The paths that such an import may stand for, whether or not a file is there. The script is run from `folder`. */
export function pathsOf(name: string, script: string, folder: string): string[] {
  if (PYTHON_NAME.test(script)) return pythonPaths(name, dirname(script), folder);
  const path = resolve(dirname(script), name);
  return [...JAVASCRIPT_ENDINGS.map((ending) => path + ending), path.replace(/js$/, "ts")];
}

/** In `from a import b`, b may be a module too, so that is `a.b`. */
function pythonImports(source: string): string[] {
  return [...source.replace(/#.*/g, "").matchAll(PYTHON_IMPORT)].flatMap(([, dots = "", from = "", list = ""]) =>
    list.split(",").map((item) => `${dots}${from && `${from}.`}${/[\w.]+/.exec(item)?.[0] ?? ""}`),
  );
}

function pythonPaths(name: string, home: string, folder: string): string[] {
  const dots = /^\.*/.exec(name)?.[0].length ?? 0;
  const roots = dots > 0 ? [resolve(home, "../".repeat(dots - 1))] : [home, folder];
  const modules = roots.flatMap((root) => modulesAlong(root, name));
  return modules.flatMap((module) => [`${module}.py`, join(module, "__init__.py")]);
}

/** To import a.b.c, Python runs a and a.b first. */
function modulesAlong(root: string, name: string): string[] {
  const parts = name.split(".");
  return parts.map((_, index) => join(root, ...parts.slice(0, index + 1)));
}
