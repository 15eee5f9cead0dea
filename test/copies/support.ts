import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { snapshotFolder, takeLane } from "../../src/workspace/index.ts";
import { scratchFolder } from "../support/folder.ts";

const GIT_NAME = "git config user.name T && git config user.email t@example.com";
export const COMMIT_ALL = `git init -q -b main && ${GIT_NAME} && git add -A && git commit -qm first`;

export const sh = (cwd, line) => execFileSync("bash", ["-ec", line], { cwd, encoding: "utf8", stdio: "pipe" }).trim();
export const text = (folder, path) => readFileSync(join(folder, path), "utf8");

/** Lanes then lie at their real paths, as on macOS and Windows. */
export function withoutSandbox() {
  vi.stubEnv("LONGHAUL_SANDBOX", "off");
  onTestFinished(() => void vi.unstubAllEnvs());
}

/** A workspace with these files, after `line` has run in it. */
export function project(files = {}, line = "") {
  const owner = { workspace: scratchFolder(files), home: scratchFolder(), owner: "test" };
  if (line) sh(owner.workspace, line);
  return owner;
}

/** A lane that has been brought to the snapshot, by default that of the folder. */
export async function laneAt(owner, name, snapshot, options) {
  const lane = await takeLane(owner, name);
  onTestFinished(lane.release);
  await lane.bring(snapshot ?? (await snapshotFolder(owner)), options);
  return lane;
}

/** The snapshot that `line` makes of another. */
export async function after(owner, snapshot, line) {
  const lane = await laneAt(owner, "editor", snapshot);
  sh(lane.path, line);
  const work = await lane.capture();
  await lane.release();
  return work.snapshot;
}
