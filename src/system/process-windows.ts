import { spawn } from "node:child_process";
import { Duplex } from "node:stream";
import { WINDOWS_POWERSHELL, windowsProgram } from "./process-environment.ts";
import type { Kept, Launch } from "./process-keeper.ts";

/** Holds a process in a job object, whose members Windows ends when the keeper exits or is killed. C# 5, for 64 bits. */
export const WINDOWS_KEEPER = `
using System;
using System.Diagnostics;
using System.Runtime.InteropServices;
using System.Threading.Tasks;

public static class Keeper {
  const int Accounting = 1, AccountingInts = 12, ActiveProcesses = 10;
  const int Limits = 9, LimitsInts = 36, LimitFlags = 4, KillOnClose = 0x2000;

  [DllImport("kernel32")] static extern IntPtr CreateJobObject(IntPtr security, string name);
  [DllImport("kernel32")] static extern bool AssignProcessToJobObject(IntPtr job, IntPtr process);
  [DllImport("kernel32")] static extern bool SetInformationJobObject(IntPtr job, int kind, int[] data, int size);
  [DllImport("kernel32")]
  static extern bool QueryInformationJobObject(IntPtr job, int kind, [Out] int[] data, int size, IntPtr written);

  public static bool Keep(int pid) {
    IntPtr job = CreateJobObject(IntPtr.Zero, null);
    int[] limits = new int[LimitsInts];
    limits[LimitFlags] = KillOnClose;
    if (!SetInformationJobObject(job, Limits, limits, LimitsInts * 4)) return false;
    if (!AssignProcessToJobObject(job, Process.GetProcessById(pid).Handle)) return false;
    Console.WriteLine("ready");
    if (Console.In.ReadLine() == null) return true;
    Task end = Task.Run(() => Console.In.ReadToEnd());
    while (HasMembers(job) && !end.Wait(100)) {}
    return true;
  }

  static bool HasMembers(IntPtr job) {
    int[] counts = new int[AccountingInts];
    QueryInformationJobObject(job, Accounting, counts, AccountingInts * 4, IntPtr.Zero);
    return counts[ActiveProcesses] > 0;
  }
}`;

/** Where policy forbids compiling the keeper, taskkill still ends a program that is running, with its descendants. */
function keeperScript(pid: number): string {
  return `
try { Add-Type $env:LONGHAUL_KEEPER; if ([Keeper]::Keep(${pid})) { exit } } catch {}
'ready'
if (-not [Console]::In.ReadLine()) { & '${windowsProgram("taskkill.exe")}' /T /F /PID ${pid} }`;
}

export function spawnInJob({ argv: [program, ...args], cwd, env }: Launch): Kept {
  const child = spawn(program, args, { cwd, env, windowsHide: true });
  const keeper = spawn(
    WINDOWS_POWERSHELL,
    ["-NoProfile", "-NonInteractive", "-Command", keeperScript(child.pid ?? -1)],
    {
      env: { ...env, LONGHAUL_KEEPER: WINDOWS_KEEPER },
      stdio: ["pipe", "pipe", "ignore"],
      windowsHide: true,
    },
  );
  const lifeline = Duplex.from({ readable: keeper.stdout, writable: keeper.stdin });
  keeper.on("error", () => lifeline.destroy()).on("close", () => lifeline.destroy());
  const ready = new Promise<void>((resolve) => lifeline.once("data", () => resolve()).once("close", resolve));
  return { child, lifeline, ready };
}
