import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { baseOf } from "../snapshots/names.ts";
import { tryRead } from "../snapshots/observe.ts";
import type { Transition } from "../snapshots/state.ts";

const PYTHON = process.platform === "win32" ? "python" : "python3";
const PROGRAMS = process.platform === "win32" ? "Scripts" : "bin";

/** For each language, the line that goes with the first of these files that the folder has. */
const INSTALLERS: Record<string, string>[] = [
  {
    "pnpm-lock.yaml": "pnpm install",
    "yarn.lock": "yarn install",
    "bun.lock": "bun install",
    "bun.lockb": "bun install",
    "package-lock.json": "npm install --no-audit --no-fund",
    "npm-shrinkwrap.json": "npm install --no-audit --no-fund",
  },
  {
    "uv.lock": "uv sync",
    "poetry.lock": "poetry install",
    "pdm.lock": "pdm install",
    "Pipfile.lock": "pipenv sync --dev",
  },
  { "Gemfile.lock": "bundle install" },
  { "composer.lock": "composer install" },
];

/** Cargo, Go and Gradle fetch what they need when they build, so their files call for no `setup`. They still count. */
const MANIFEST =
  /^(package\.json|pnpm-workspace\.yaml|pyproject\.toml|setup\.(py|cfg)|requirements.*\.txt|Pipfile|environment\.ya?ml|Gemfile|composer\.json|Cargo\.(toml|lock)|go\.(mod|sum)|mix\.(exs|lock))$/;

/** The line that installs the folder's dependencies, going by its lockfiles. */
export function proposeSetup(workspace: string): string | undefined {
  const has = (name: string): boolean => existsSync(join(workspace, name));
  const [node, python, ...others] = INSTALLERS.map((lines) => Object.entries(lines).find(([name]) => has(name))?.[1]);
  const manifest = tryRead(() => readFileSync(join(workspace, "package.json"), "utf8")) ?? "";
  const unlocked = /"(dependencies|devDependencies|workspaces)"/.test(manifest);
  const npm = unlocked ? "npm install --no-audit --no-fund --no-package-lock" : undefined;
  return [node ?? npm, python ?? pipLine(has), ...others].filter(Boolean).join(" && ") || undefined;
}

/** Only for an environment in the folder. Any other is shared with the person's other work. */
function pipLine(has: (name: string) => boolean): string | undefined {
  const environment = [".venv", "venv", "env"].find((name) => has(`${name}/pyvenv.cfg`));
  const wanted = [
    ...["requirements.txt", "requirements-dev.txt"].filter(has).map((name) => `-r ${name}`),
    ...(["pyproject.toml", "setup.py"].some(has) ? ["-e ."] : []),
  ];
  if (!environment || wanted.length === 0) return undefined;
  return `${PYTHON} -m venv ${environment} && ${environment}/${PROGRAMS}/python -m pip install ${wanted.join(" ")}`;
}

export function isManifest(key: string): boolean {
  const name = baseOf(key);
  return MANIFEST.test(name) || INSTALLERS.some((lines) => Object.hasOwn(lines, name));
}

export function touchesManifest(changes: Transition[]): boolean {
  return changes.some(({ key }) => isManifest(key));
}
