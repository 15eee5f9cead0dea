import {
  chmodSync,
  existsSync,
  mkdirSync,
  readlinkSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { BUBBLEWRAP_BASE, type LaneView, moveUnder } from "../../system/index.ts";
import { entriesOf, entryHolding, entryStats, isMountPoint, isWithin, MOUNT_POINT_MODE } from "./entries.ts";
import type { SandboxRule, Substitute } from "./order.ts";
import { accessAt, inOrder, outerFirst, realPath, renamableParents } from "./order.ts";

/** `wanted` are paths that must stay visible even where the session's own folder replaces the one that holds them. */
export function bubblewrapArguments(rules: SandboxRule[], wanted: string[], lane?: LaneView): string[] {
  const existing = inOrder(rules.filter(({ path }) => existsSync(path)));
  const needed = existing.filter(({ path, access, substitute, reopens }) => {
    const around = accessAt(dirname(path), existing);
    // In the workspace or an added folder, the real one is what the person wants changed.
    if (substitute && access === "read") return around === "read";
    // What lies in a hidden folder is hidden already, and a mount there would show its name.
    return access === "write" || reopens || around !== "none";
  });
  const inSight = [
    ...wanted.flatMap((path) => [path, realPath(path)]),
    ...rules.map(({ path }) => path),
    ...existing.map(({ path }) => path),
  ];
  const shown = needed.flatMap(({ path, access, substitute }) =>
    substitute ? prepareSubstitute(path, substitute, access === "none" ? [] : inSight) : [],
  );
  // A mount point cannot be renamed.
  const pins = renamableParents(needed);
  const all = [
    ...shown.map((path): SandboxRule => ({ path, access: "read" })),
    ...pins.map((path): SandboxRule => ({ path, access: "write" })),
    ...needed,
  ];
  const mounts = [...new Map(all.map((rule) => [rule.path, rule])).values()].sort(outerFirst).map(mountOf);
  // Last, because a workspace inside a hidden folder needs its mount point made first.
  const seals = mounts.flatMap(([option, path = ""]) => (option === "--tmpfs" ? ["--remount-ro", path] : []));
  return [...BUBBLEWRAP_BASE, ...mounts.flat(), ...seals, ...(lane ? laneMounts(lane, mounts) : []), "--"];
}

/** Covers the workspace with the lane, guarded as it is at its own path, and the person's repository with the lane's. */
function laneMounts({ path, shownAt, top }: LaneView, mounts: string[][]): string[] {
  if (!shownAt) return [];
  const shownFrom = (folder: string, place: string): string[] =>
    mounts.flatMap((mount) => {
      const own = mount.at(-1) ?? "";
      return isWithin(folder, own) ? [...mount.slice(0, -1), moveUnder(folder, place, own)] : [];
    });
  const files = shownFrom(path, shownAt);
  if (top.path === path) return files;
  const [own, theirs] = [join(top.path, ".git"), join(top.original, ".git")];
  if (statSync(theirs).isDirectory()) return [...shownFrom(own, theirs), ...files];
  // A worktree's `.git` is a file, which only a file can cover.
  const pointer = `${top.path}.git`;
  writeFileSync(pointer, `gitdir: ${own}\n`);
  return ["--ro-bind", pointer, theirs, ...files];
}

function mountOf({ path, access, substitute }: SandboxRule): string[] {
  if (substitute) return ["--bind", substitute.folder, path];
  // Programs come and go in the user's folders, and one that has just gone must not stop the command.
  if (access !== "none") return [access === "write" ? "--bind" : "--ro-bind-try", path, path];
  return statSync(path).isDirectory() ? ["--tmpfs", path] : ["--ro-bind", "/dev/null", path];
}

/** Lists the entries of the real folder that are to be mounted in its substitute, and creates their mount points. */
function prepareSubstitute(real: string, { folder, showsAll }: Substitute, inSight: string[]): string[] {
  mkdirSync(folder, { recursive: true });
  // What was shown before stays, since removing a mount point would take it from a background command too.
  const earlier = entriesOf(folder)
    .filter(isMountPoint)
    .map((path) => join(real, basename(path)));
  const entries = showsAll ? entriesOf(real) : inSight.flatMap((path) => entryHolding(real, path) ?? []);
  return [...new Set([...earlier, ...entries])].filter((entry) => makeMountPoint(entry, join(folder, basename(entry))));
}

/** False if there is nothing to mount. A link is copied, since a mount would get around the rules for its target. */
function makeMountPoint(entry: string, point: string): boolean {
  const [real, own] = [entryStats(entry), entryStats(point)];
  if (!real) {
    if (isMountPoint(point)) rmSync(point, { recursive: true, force: true });
    return false;
  }
  if (real.isSymbolicLink()) {
    if (own?.isSymbolicLink() && readlinkSync(point) === readlinkSync(entry)) return false;
  } else if (isMountPoint(point) && own?.isDirectory() === real.isDirectory()) return true;

  if (own) renameSync(point, `${point}.${Date.now()}`);
  if (real.isSymbolicLink()) {
    symlinkSync(readlinkSync(entry), point);
    return false;
  }
  if (real.isDirectory()) mkdirSync(point);
  else writeFileSync(point, "", { flag: "wx" });
  chmodSync(point, MOUNT_POINT_MODE);
  return true;
}
