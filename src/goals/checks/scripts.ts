import { readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { decodeText, isInside, resolvePath } from "../../system/index.ts";
import { globMatcher } from "../../workspace/index.ts";
import { type Call, callsIn } from "./commands.ts";
import * as known from "./programs.ts";
import { survey } from "./survey.ts";

/** An `unwritten` one gives the verdict, but is not there. */
type Script = { kind: "script" | "unwritten"; path: string };

/** `folder` follows `cd`, and `followed` keeps scripts that call each other from being read for ever. */
type Search = { workspace: string; folder: string; found: Script[]; followed: Set<string> };

const LARGEST_SCRIPT_BYTES = 1_000_000;
const IMPLIED_ENDINGS = [".ps1", ".cmd", ".bat"];
const INSTALLED = /(^|[\\/])(node_modules|\.?venv)[\\/]/;

/** The files of the workspace that a check runs, through shell scripts, package scripts and make. */
export async function scriptsOf(check: string, workspace: string): Promise<Script[]> {
  const search: Search = { workspace, folder: workspace, found: [], followed: new Set() };
  await followText(check, search, true);
  noteMissingOpener(check, search);
  return search.found;
}

/** Later in the line, a missing program with no script's name may be what an earlier command builds. */
function noteMissingOpener(check: string, search: Search): void {
  const [call] = callsIn(check);
  const [program = "", argument = ""] = call?.judges ? call.words : [];
  const name = known.SHELL.test(program) ? argument : program.includes("/") && program;
  if (!name || /^-|\$/.test(name) || INSTALLED.test(name)) return;
  const path = resolve(search.workspace, name);
  if (!isFile(path)) note("unwritten", path, search);
}

async function followText(source: string, outer: Search, judges: boolean): Promise<void> {
  const search = { ...outer };
  for (const call of callsIn(source)) await followCall({ ...call, judges: judges && call.judges }, search);
}

async function followCall({ words, judges }: Call, search: Search): Promise<void> {
  const [first = "", ...args] = words;
  const program = basename(first)
    .toLowerCase()
    .replace(/\.(exe|cmd)$/, "");
  const operands = args.filter((arg) => !arg.startsWith("-"));
  const isPackageManager = known.PACKAGE_MANAGER.test(program);
  const wrapped = wrappedBy(program, args);
  const isPath = first.includes("/") || (known.BATCH_NAME.test(first) && isFile(resolve(search.folder, first)));

  // Windows runs `./check.ps1` for `./check`.
  for (const name of isPath ? IMPLIED_ENDINGS.map((ending) => first + ending) : []) {
    if (!INSTALLED.test(name) && isFile(resolve(search.folder, name))) await followScript(name, search, judges);
  }
  if (isPath && isScript(resolve(search.folder, first))) await followScript(first, search, judges);
  else if (/^(cd|set-location)$/.test(program)) search.folder = resolve(search.folder, operands[0] ?? ".");
  else if (wrapped) await followCall({ words: wrapped, judges }, search);
  else if (known.RUNNER.test(program) || args.some((arg) => known.RUNS_TESTS.test(arg)))
    await followTests(operands, search);
  else if (known.SHELL.test(program)) await followShell(args, search, judges);
  else if (known.COMPARER.test(program)) noteStandards(operands, search);
  else if (/^[gm]?awk$/.test(program) && args[0] === "-f") await followScript(args[1] ?? "", search, judges);
  else if (program === "make") await followMake(args, search);
  else if (isPackageManager && !operands.some((arg) => known.SCRIPT_NAME.test(arg))) await followPackage(args, search);
  else if (isPackageManager || known.INTERPRETER.test(program)) await followInterpreter(args, search, judges);
}

function wrappedBy(program: string, args: string[]): string[] | undefined {
  const afterVerb = known.PROJECT_RUNNER.test(program) || (known.PACKAGE_MANAGER.test(program) && args[0] === "exec");
  if (!afterVerb && !known.WRAPPER.test(program)) return undefined;
  const start = args.findIndex(
    (arg, index) => !(afterVerb && index === 0) && !/^-|^\/[a-z]$|^\d+[smh]?$|^\w+=/.test(arg),
  );
  return start < 0 ? [] : args.slice(start);
}

async function followShell(args: string[], search: Search, judges: boolean): Promise<void> {
  const inline = args.findIndex((arg) => /^-([a-z]{0,2}c|Command)$/.test(arg));
  if (inline >= 0) await followText(args[inline + 1] ?? "", search, judges);
  else if (args[0] !== "-n")
    await followInterpreter(
      args.filter((arg) => !/^-[a-z]$/.test(arg) || arg === "-o"),
      search,
      judges,
    );
}

async function followInterpreter(args: string[], search: Search, judges: boolean): Promise<void> {
  for (const [index, arg] of args.entries()) {
    const flag = args[index - 1] ?? "";
    if (known.NO_SCRIPT_FLAG.test(arg)) return;
    if (arg.startsWith("-") || arg === "run" || known.VALUE_FLAG.test(flag)) continue;
    const isPreload = known.PRELOAD_FLAG.test(flag);
    const spelled = isFile(resolve(search.folder, `${arg}.js`)) ? `${arg}.js` : arg;
    await followScript(spelled, search, judges && !isPreload);
    if (!isPreload) return;
  }
}

async function followScript(name: string, search: Search, judges: boolean): Promise<void> {
  const path = resolve(search.folder, name);
  if (name.includes("*")) {
    for (const match of await filesMatching(path, search)) await followScript(match, search, judges);
  } else if (isFile(path)) {
    note("script", path, search);
    if (realpathSync(path) !== path) note("script", realpathSync(path), search);
    if (known.SHELL_SCRIPT_NAME.test(name)) await followText(await firstRead(path, search), search, judges);
  } else if (judges && known.SCRIPT_NAME.test(name) && !name.includes("$")) {
    note("unwritten", path, search);
  }
}

async function filesMatching(pattern: string, { workspace }: Search): Promise<string[]> {
  if (!isInside(workspace, pattern)) return [];
  const glob = inWorkspace(workspace, pattern);
  const [isMatch, nearby] = await Promise.all([globMatcher(glob), survey(workspace, { files: [], globs: [glob] })]);
  return [...nearby].filter((path) => isMatch(path) && !path.includes("*")).map((path) => join(workspace, path));
}

function noteStandards(operands: string[], search: Search): void {
  const standards = operands.filter((name) => known.STANDARD_NAME.test(name));
  for (const path of standards.map((name) => resolve(search.folder, name)).filter(isFile)) note("script", path, search);
}

async function followPackage(args: string[], search: Search): Promise<void> {
  const prefix = args.findIndex((arg) => /^(--prefix|--cwd|--dir|-C)$/.test(arg)) + 1;
  const folder = resolve(search.folder, (prefix > 0 && args[prefix]) || ".");
  const operands = args.filter((arg, index) => !arg.startsWith("-") && (prefix === 0 || index !== prefix));
  const [verb = "", ...rest] = operands[0]?.startsWith("run") ? operands.slice(1) : operands;
  const name = verb === "t" ? "test" : verb;
  const path = join(folder, "package.json");
  const scripts = packageScripts(path);

  if (typeof scripts[name] !== "string") {
    if (!isFile(path) && (name === "test" || operands[0]?.startsWith("run"))) note("unwritten", path, search);
    return followCall({ words: [verb, ...rest], judges: true }, search);
  }
  for (const hook of [`pre${name}`, name, `post${name}`]) {
    const script = scripts[hook];
    if (typeof script === "string" && isNew(`${path} ${hook}`, search))
      await followText(script, { ...search, folder }, true);
  }
}

function packageScripts(path: string): Record<string, unknown> {
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(path))).scripts ?? {};
  } catch {
    return {};
  }
}

async function followMake(args: string[], search: Search): Promise<void> {
  const after = (flag: string): string | undefined => (args.includes(flag) ? args[args.indexOf(flag) + 1] : undefined);
  const folder = resolve(search.folder, after("-C") ?? ".");
  const named = after("-f");
  const paths = (named ? [named] : ["GNUmakefile", "makefile", "Makefile"]).map((name) => resolve(folder, name));
  const path = paths.find(isFile);
  if (!path) return note("unwritten", paths.at(-1) ?? folder, search);
  for (const candidate of paths) note("script", candidate, search);
  const makefile = await firstRead(path, search);
  for (const [, part = ""] of makefile.matchAll(/^-?include +([\w./-]+)$/gm))
    note("script", resolve(folder, part), search);
  // Unless it is declared phony, make skips such a rule once a file has its name.
  const skippable = args.filter((arg) => /^(check|test|lint|verify)$/.test(arg) && isBareRule(makefile, arg));
  for (const target of skippable) note("script", join(folder, target), search);
  for (const [, recipe = ""] of makefile.matchAll(/^\t[@+-]*(.*)$/gm)) {
    await followText(recipe, { ...search, folder }, false);
  }
}

function isBareRule(makefile: string, target: string): boolean {
  const has = (line: string): boolean => new RegExp(`^${line}`, "m").test(makefile);
  return has(`${target}: *$`) && !has(`\\.PHONY.*\\b${target}\\b`);
}

/** The test files that a runner is given by name. */
async function followTests(operands: string[], search: Search): Promise<void> {
  for (const name of operands
    .map((operand) => operand.replace(/::.*/, ""))
    .filter((name) => known.SCRIPT_NAME.test(name))) {
    if (name.includes("*")) note("script", resolve(search.folder, name), search);
    else await followScript(name, search, true);
  }
}

/** A compiled program is the work, and is built anew. */
function isScript(path: string): boolean {
  if (INSTALLED.test(path)) return false;
  return known.SCRIPT_NAME.test(path) || (isFile(path) && !readFileSync(path).subarray(0, 512).includes(0));
}

function note(kind: Script["kind"], named: string, { workspace, found }: Search): void {
  // The person may know the workspace by a path that leads through a link.
  const path = isInside(workspace, named) ? named : resolvePath(workspace, named);
  if (!isInside(workspace, path)) return;
  const inner = inWorkspace(workspace, path);
  if (!found.some((script) => script.path === inner)) found.push({ kind, path: inner });
}

function inWorkspace(workspace: string, path: string): string {
  return relative(workspace, path).replaceAll(sep, "/");
}

/** Empty for a file that has been followed already. The usual names for a script's own folder are filled in. */
async function firstRead(path: string, search: Search): Promise<string> {
  if (!isNew(path, search) || !isInside(search.workspace, path) || statSync(path).size > LARGEST_SCRIPT_BYTES)
    return "";
  const { text } = await decodeText(readFileSync(path), {});
  const here = dirname(path).replaceAll(sep, "/");
  return text
    .replaceAll("\r\n", "\n")
    .replace(/^@(?=[a-z])/gim, "")
    .replace(/(?<=^|\s)(\$PSScriptRoot|%~dp0)[^\s;|)}"]*/g, '"$&"')
    .replaceAll("%~dp0", () => `${here}/`)
    .replace(/\$\(dirname "?\$\{?(0|BASH_SOURCE[^}"]*)\}?"?\)|\$PSScriptRoot/g, () => here);
}

function isNew(key: string, { followed }: Search): boolean {
  return !followed.has(key) && Boolean(followed.add(key));
}

function isFile(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
  } catch {
    return false;
  }
}
