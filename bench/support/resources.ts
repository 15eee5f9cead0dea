import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { sum } from "./stats.ts";

const HAS_PROC = process.platform === "linux";
const TICKS_PER_SECOND = 100;

/** The CPU seconds of all the descendants that have ended so far. NaN outside Linux. */
export function childCpuSeconds() {
  if (!HAS_PROC) return Number.NaN;
  const [user, system] = statFields("self").slice(13, 15);
  return (Number(user) + Number(system)) / TICKS_PER_SECOND;
}

/** The CPU seconds so far of this process and all its descendants, living or ended. NaN outside Linux. */
export function treeCpuSeconds() {
  if (!HAS_PROC) return Number.NaN;
  return sum(treeOf(process.pid).flatMap((pid) => statFields(pid).slice(11, 15).map(Number))) / TICKS_PER_SECOND;
}

/** The sum of the peak resident sizes of a process and its living descendants. NaN outside Linux. */
export function treePeakBytes(root: number) {
  if (!HAS_PROC) return Number.NaN;
  return sum(treeOf(root).map((pid) => Number(/VmHWM:\s*(\d+)/.exec(procFile(pid, "status"))?.[1] ?? 0) * 1024));
}

export function folderBytes(folder: string) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return sum(files.map((file) => statSync(join(file.parentPath, file.name)).size));
}

function treeOf(root: number) {
  const pids = readdirSync("/proc").filter((name) => /^\d+$/.test(name));
  const childrenOf = Map.groupBy(pids, (pid) => statFields(pid)[1]);
  const from = (pid: string): string[] => [pid, ...(childrenOf.get(pid) ?? []).flatMap(from)];
  return from(String(root));
}

/** The fields of proc_pid_stat(5) that follow the program's name. */
function statFields(pid: string) {
  const stat = procFile(pid, "stat");
  return stat.slice(stat.lastIndexOf(")") + 2).split(" ");
}

/** Empty if the process has ended since it was listed. */
function procFile(pid: string, name: string) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return "";
  }
}
