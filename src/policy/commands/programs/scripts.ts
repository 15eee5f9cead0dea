import { readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Effect } from "../../../protocol/index.ts";
import { resolvePath } from "../../../system/index.ts";
import { asks, hasCode } from "../../effects.ts";
import { rootOf } from "../../paths.ts";
import { amend, type Context, commandOf, type Finding, fork, type ProgramCall, type ProgramRule } from "../context.ts";
import { kindOf, locate } from "../locate.ts";
import { texts } from "../words.ts";

// A release is usually started through a script, such as `npm run release` or `./ship.sh`. So scripts are read, but
// only for irreversible effects. Otherwise they count like any program that the project runs.

const PACKAGE_MANAGER = /^(npm|pnpm|yarn|bun)$/;
const RUNS_A_PROGRAM =
  /^((npm|pnpm|yarn|bun|bundle) (exec|dlx|x)|(uv|poetry|pipx|pipenv|pdm|hatch) run|(python3?|py) -m)$/;
const NAMED_FOR_IT = /^(deploy|publish)(:|$)/;
const MAX_DEPTH = 4;
const MAX_BYTES = 200_000;

/** `name` is the program's plain name. */
export function judgeScripts(call: ProgramCall, name: string, context: Context, judgeCall: ProgramRule): Finding[] {
  const [first = "", second] = texts(call.args).filter((text) => text === "-m" || !text.startsWith("-"));
  const calledAs = (program: string): Finding[] => {
    const args = call.args.slice(texts(call.args).indexOf(program) + 1);
    return irreversibleOnly(judgeCall({ name: program, args }, fork(context)), call);
  };

  if (second && RUNS_A_PROGRAM.test(`${name} ${first}`)) return calledAs(second);
  if (name === "uvx" && first) return calledAs(first);
  if (PACKAGE_MANAGER.test(name)) {
    const script = /^run(-script)?$/.test(first) ? second : first;
    if (!script) return [];
    // All but npm run a package's program when no script has that name.
    return judgePackageScript(script, call, context) ?? (name === "npm" ? [] : calledAs(script));
  }
  const file = /^(bash|sh|zsh|source|\.)$/.test(name) ? first : call.name.includes("/") ? call.name : "";
  return file ? judgeShellScript(file, call, context) : [];
}

/** Undefined if the package has no such script. */
function judgePackageScript(script: string, call: ProgramCall, context: Context): Finding[] | undefined {
  const findings = context.place.folders.flatMap((start) => {
    const folder = packageFolder(start, context);
    const scripts = folder === undefined ? {} : scriptsIn(join(folder, "package.json"));
    if (folder === undefined || typeof scripts[script] !== "string") return [];
    const source = [`pre${script}`, script, `post${script}`].map((each) => scripts[each] ?? "").join("\n");
    const inside = { ...context, place: { folders: [folder], otherwise: [] } };
    const byName = NAMED_FOR_IT.test(script)
      ? [asks(script.startsWith("deploy") ? "deploys" : "publishes", script)]
      : [];
    return [irreversibleOnly([...judgeSource(`${folder} ${script}`, source, inside), ...byName], call, script)];
  });
  return findings.length > 0 ? findings.flat() : undefined;
}

function packageFolder(folder: string, context: Context): string | undefined {
  if (rootOf(folder, context.scope) === undefined) return undefined;
  if (kindOf(join(folder, "package.json"))) return folder;
  return dirname(folder) === folder ? undefined : packageFolder(dirname(folder), context);
}

function scriptsIn(manifest: string): Record<string, unknown> {
  try {
    return JSON.parse(smallText(manifest)).scripts ?? {};
  } catch {
    // The package manager cannot read it either, and runs nothing.
    return {};
  }
}

function judgeShellScript(file: string, call: ProgramCall, context: Context): Finding[] {
  return locate(file, context)
    .map((path) => resolvePath(context.scope.workdir, path))
    .filter((real) => rootOf(real, context.scope) !== undefined)
    .flatMap((real) => {
      const source = smallText(real);
      const isShell = real.endsWith(".sh") || /^#!.*\b(ba|z|da)?sh\b/.test(source);
      return isShell ? irreversibleOnly(judgeSource(real, source, context), call, file) : [];
    });
}

function smallText(path: string): string {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= MAX_BYTES ? new TextDecoder().decode(readFileSync(path)) : "";
  } catch {
    return "";
  }
}

/** A script has a step budget of its own, so that a long one does not make the command too complex. */
function judgeSource(id: string, source: string, context: Context): Finding[] {
  if (context.scripts.includes(id) || context.scripts.length >= MAX_DEPTH) return [];
  const inside = { ...context, scripts: [...context.scripts, id], steps: { left: context.steps.left } };
  try {
    return context.judgeScript(source.replaceAll("\r\n", "\n"), "bash", inside);
  } catch (error) {
    if (error instanceof RangeError) return [];
    throw error;
  }
}

/** Keeps what cannot be taken back, and the files to save first, as effects of the call that was typed. */
function irreversibleOnly(findings: Finding[], call: ProgramCall, decisive?: string): Finding[] {
  const command = commandOf(call);
  return amend(findings, (effect): Effect[] => {
    // Running the script is what gets asked about, so its files need no asking of their own.
    const { path, access } = effect;
    if (hasCode(effect, "changes_file") && access === "write") return [{ class: "read", path, access, command }];
    return hasCode(effect, "pushes", "force_push", "publishes", "deploys", "discards", "ends_processes")
      ? [{ ...effect, command, decisive: decisive ?? effect.decisive }]
      : [];
  });
}
