import { readFileSync } from "node:fs";
import { basename, delimiter, dirname, extname, join, resolve } from "node:path";
import { isInside } from "../../system/index.ts";
import { importsOf, PYTHON_NAME, pathsOf } from "./imports.ts";
import { IN_TEST_FOLDER } from "./programs.ts";
import { firstRead, inWorkspace, isFile, isNew, note, type Search } from "./search.ts";
import { isFolder } from "./survey.ts";

// What a check's scripts and runners load. What is surely part of the check is protected, and what may be is watched.

const TEST_WORD = /^(test(s|ing|utils?|helpers?|lib|kit|data)?|e2e|qa|fixtures?|mocks?|assert(s|ions?)?|golden)$/i;
/** A product has these too, so among its sources such a file must also assert something. */
const HELPER_WORD = /^(helpers?|support|checks?|specs?|matchers?|harness|expected)$/i;
const SOURCE_WORD = /^(src|app)$/i;
const IMPORTS_FRAMEWORK =
  /^(from|import) +(pytest|unittest)\b|\b(from|require) *\(?["'](node:test|vitest|chai|@jest\/globals|@playwright\/test)["']/m;
/** A parser has an `expect` too, but keeps it to itself. */
const EXPORTS_ASSERTION = /^(def|export|(module\.)?exports)\b[^("'\n]*\b(assert|expect)\b/m;
const ASSERTS = /\b([Aa]ssert|expect[(A-Z_])/;
/** Such as `assertSame`, `expect_error` and `verify`. */
const VERDICT_NAME = /\b((assert|expect)[A-Z_]|check|verify)\w*/g;
const DEFINED_NAME = /\b(?:def|function|export const|exports\.) *(\w+)/g;

/** `test_sum.py`, `sum_test.py` and `sum.spec.ts` are all named for `sum`. */
const TEST_AFFIX = /^test[_-]|[._-](test|spec)$/;

export async function noteImports(script: string, search: Search): Promise<void> {
  if (PYTHON_NAME.test(script)) await notePythonModule(script, search);
  await followImports(script, await firstRead(script, search), search);
}

async function followImports(script: string, source: string, search: Search): Promise<void> {
  for (const name of source.match(VERDICT_NAME) ?? []) search.verdicts.add(name);
  // Thousands of tests import the same few things.
  const place = `${search.folder} ${dirname(script)} ${extname(script)}`;
  const names = importsOf(script, source).filter((name) => isNew(`${place} ${name}`, search));
  const imported = names.flatMap((name) => pathsOf(name, script, search.folder));
  for (const path of imported.filter((path) => isNew(`import ${path}`, search))) {
    if (!IN_TEST_FOLDER.test(inWorkspace(search.workspace, path))) {
      search.imported.add(path);
    } else if (isFile(path)) {
      note("file", path, search);
      await noteImports(path, search);
    } else if (!isOpenerOf(script, path)) {
      // A file added here would be imported in place of the real one.
      note("watched", path, search);
    }
  }
}

/** To make a package of a test's folder is ordinary work. */
function isOpenerOf(script: string, path: string): boolean {
  return basename(path) === "__init__.py" && isInside(dirname(path), script);
}

/** Of what is imported from outside the test folders, watches what looks like a helper and has no test named for it. */
export async function noteHelpers(search: Search): Promise<void> {
  const stems = search.found.filter(({ kind }) => kind === "file").map(({ path }) => stemOf(path));
  const tested = new Set(stems.filter((stem) => TEST_AFFIX.test(stem)).map((stem) => stem.replace(TEST_AFFIX, "")));
  // The set grows as the helpers' own imports are noted.
  for (const path of search.imported) {
    if (!isInside(search.workspace, path) || tested.has(stemOf(path)) || !looksLikeHelper(path, search)) continue;
    note("watched", path, search);
    if (isFile(path)) await noteImports(path, search);
  }
}

function looksLikeHelper(path: string, { workspace, verdicts }: Search): boolean {
  const name = inWorkspace(workspace, path);
  const words = name.split(/[^a-zA-Z\d]|(?<=[a-z])(?=[A-Z])/);
  const isNamed = (pattern: RegExp): boolean => words.some((word) => pattern.test(word));
  if (isNamed(TEST_WORD)) return true;
  if (isNamed(HELPER_WORD) && !isNamed(SOURCE_WORD) && !isInProductPackage(name, workspace)) return true;

  const source = isFile(path) ? new TextDecoder().decode(readFileSync(path)) : "";
  if (IMPORTS_FRAMEWORK.test(source) || EXPORTS_ASSERTION.test(source)) return true;
  const used = [...source.matchAll(DEFINED_NAME)].some(([, defined = ""]) => verdicts.has(defined));
  return (used || isNamed(HELPER_WORD)) && ASSERTS.test(source);
}

/** Python's sources often lie in a package at the top of the workspace, with no `src` around it. */
function isInProductPackage(name: string, workspace: string): boolean {
  const [top = ""] = name.split("/");
  return !HELPER_WORD.test(top) && isFile(join(workspace, top, "__init__.py"));
}

/** A package's own file goes by the name of its folder. */
function stemOf(path: string): string {
  const stem = basename(path).replace(/\.\w+$/, "");
  return (/^(index|__init__)$/.test(stem) ? basename(dirname(path)) : stem).toLowerCase();
}

/** A runner looks for these upwards, from where it is run or from the tests that it is given. */
export function noteSharedSettings(names: string[], operands: string[], search: Search): void {
  const starts = [".", ...operands].map((operand) => resolve(search.folder, operand));
  for (const folder of starts.flatMap((start) => foldersAbove(start, search.workspace)).filter(isFolder)) {
    for (const name of names) note("watched", join(folder, name), search);
  }
}

/** A settings file imports some of the code that runs before the tests, and only names the rest. */
export async function noteSetup(settings: string, search: Search): Promise<void> {
  await noteImports(settings, search);
  const named = readFileSync(settings, "utf8").matchAll(/["'](?:<rootDir>\/)?([\w./-]*setup[\w./-]*)["']/gi);
  for (const path of [...named].map(([, name = ""]) => resolve(dirname(settings), name)).filter(isFile)) {
    note("watched", path, search);
    await noteImports(path, search);
  }
}

/** Given code or a module in place of a script, Python imports from the current folder. */
export async function notePythonFlags(args: string[], search: Search): Promise<void> {
  const flag = args.findIndex((arg) => /^-[cm]?$/.test(arg));
  if (flag < 0) return;
  const { folder } = search;
  note("root", folder, search);
  const source = args[flag] === "-m" ? `import ${args[flag + 1]}.__main__` : (args[flag + 1] ?? "");
  await followImports(join(folder, "__main__.py"), source.replaceAll(";", "\n"), search);
}

export function notePythonPath(shellText: string, search: Search): void {
  for (const [, folders = ""] of shellText.matchAll(/PYTHONPATH *= *["']?([^\s"']+)/g)) {
    for (const folder of folders.replace(/;$/, "").split(delimiter)) {
      note("root", resolve(search.folder, folder.replace(/^\$(\{?PWD\}?|\(pwd\))/, ".")), search);
    }
  }
}

async function notePythonModule(script: string, search: Search): Promise<void> {
  const [folder, { workspace }] = [dirname(script), search];
  // A package is imported in preference to a module of the same name.
  if (basename(script) !== "__init__.py") note("watched", join(script.slice(0, -3), "__init__.py"), search);
  if (!isNew(`root ${folder}`, search)) return;
  // A runner imports from the folder that holds the test's package, or from the test folder that it is given.
  const outside = foldersAbove(folder, workspace).find((above) => !isFile(join(above, "__init__.py")));
  if (outside) note("root", outside, search);
  if (IN_TEST_FOLDER.test(`${basename(folder)}/`)) note("root", folder, search);
  // The packages that hold it are run before it.
  for (const above of foldersAbove(folder, workspace)) {
    const opener = join(above, "__init__.py");
    if (!IN_TEST_FOLDER.test(inWorkspace(workspace, opener)) || !isFile(opener)) continue;
    note("file", opener, search);
    await noteImports(opener, search);
  }
}

/** From the folder itself up to the workspace. */
function foldersAbove(folder: string, workspace: string): string[] {
  if (!isInside(workspace, folder)) return [];
  return isInside(folder, workspace) ? [folder] : [folder, ...foldersAbove(dirname(folder), workspace)];
}
