import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { installed } from "../bench/support/install.ts";

/** Work on a published package. Its functions run in the workspace, in a process of their own. */
export type Task = {
  kind: "bug" | "feature" | "migration" | "screenshot" | "report" | "goal";
  /** An npm package and its version. The workspace is a copy of it. */
  source: [name: string, version: string];
  prompt: string;
  /** The check that the person gives with a goal. */
  goalCheck?: string;
  /** Plants the fault, or adds the person's files. */
  prepare?(): void | Promise<void>;
  /** Throws unless the work is done. The model never sees it. */
  check(): void | Promise<void>;
  /** The reference solution. */
  solve(): void | Promise<void>;
};

const CHECK_TIMEOUT_MS = 120_000;

/** Fills the workspace, as a repository with one commit. */
export function setUp(name: string, { source }: Task, workspace: string) {
  const root = installed(...source);
  cpSync(root, workspace, { recursive: true });
  cpSync(dirname(root), join(workspace, "node_modules"), { recursive: true, filter: (path) => path !== root });
  writeFileSync(join(workspace, ".gitignore"), "node_modules\n");
  const { passed, output } = runPart(name, "prepare", workspace);
  if (!passed) throw new Error(`${name} could not be prepared.\n${output}`);
  const author = ["-c", "user.name=Longhaul", "-c", "user.email=eval@example.invalid", "-c", "core.autocrlf=false"];
  for (const args of [["init"], ["add", "-A"], ["commit", "--no-gpg-sign", "-m", "Import"]])
    execFileSync("git", [...author, ...args], { cwd: workspace, stdio: "ignore" });
}

export function runPart(name: string, part: "prepare" | "check" | "solve", workspace: string) {
  const { status, stderr } = spawnSync(process.execPath, [join(import.meta.dirname, "part.ts"), name, part], {
    cwd: workspace,
    encoding: "utf8",
    timeout: CHECK_TIMEOUT_MS,
  });
  return { passed: status === 0, output: stderr };
}

export const load = (path: string) => createRequire(join(process.cwd(), "_"))(path);

export const read = (path: string) => readFileSync(path, "utf8");

export function replace(path: string, before: string, after: string) {
  if (!read(path).includes(before)) throw new Error(`${path} does not hold ${before}`);
  writeFileSync(
    path,
    read(path).replace(before, () => after),
  );
}

export function node(...args: string[]) {
  return spawnSync(process.execPath, args, { encoding: "utf8" });
}
