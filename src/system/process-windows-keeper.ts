/**
 * Holds each program in a job object, whose members Windows ends when the keeper exits or is killed. It reads
 * "hold ID PID" and "end ID", and writes "started", "held ID", and "released ID" once the job is empty or if none
 * could be made. C# 5, for 64 bits.
 */
export const WINDOWS_KEEPER = `
using System;
using System.Collections;
using System.Diagnostics;
using System.Runtime.InteropServices;
using System.Threading;

public static class Keeper {
  const int Accounting = 1, AccountingInts = 12, ActiveProcesses = 10;
  const int Limits = 9, LimitsInts = 36, LimitFlags = 4, KillOnClose = 0x2000;
  static readonly Hashtable jobs = new Hashtable();

  [DllImport("kernel32")] static extern IntPtr CreateJobObject(IntPtr security, string name);
  [DllImport("kernel32")] static extern bool AssignProcessToJobObject(IntPtr job, IntPtr process);
  [DllImport("kernel32")] static extern bool TerminateJobObject(IntPtr job, int exitCode);
  [DllImport("kernel32")] static extern bool CloseHandle(IntPtr job);
  [DllImport("kernel32")] static extern bool SetInformationJobObject(IntPtr job, int kind, int[] data, int size);
  [DllImport("kernel32")]
  static extern bool QueryInformationJobObject(IntPtr job, int kind, [Out] int[] data, int size, IntPtr written);

  public static void Serve() {
    Console.WriteLine("started");
    for (string line; (line = Console.In.ReadLine()) != null; ) {
      string[] words = line.Split(' ');
      lock (jobs) {
        if (words[0] == "hold") Hold(words[1], int.Parse(words[2]));
        else if (jobs.Contains(words[1])) TerminateJobObject((IntPtr)jobs[words[1]], 1);
      }
    }
  }

  static void Hold(string id, int pid) {
    IntPtr job = CreateJobObject(IntPtr.Zero, null);
    Process program = Assign(job, pid);
    if (program == null) {
      Release(id, job);
      return;
    }
    jobs[id] = job;
    Console.WriteLine("held " + id);
    new Thread(() => Watch(id, job, program)) { IsBackground = true }.Start();
  }

  static Process Assign(IntPtr job, int pid) {
    int[] limits = new int[LimitsInts];
    limits[LimitFlags] = KillOnClose;
    if (!SetInformationJobObject(job, Limits, limits, LimitsInts * 4)) return null;
    try {
      Process program = Process.GetProcessById(pid);
      return AssignProcessToJobObject(job, program.Handle) ? program : null;
    } catch (SystemException) {
      return null;
    }
  }

  static void Watch(string id, IntPtr job, Process program) {
    using (program) program.WaitForExit();
    for (int pause = 1; HasMembers(job); pause = Math.Min(pause * 2, 100)) Thread.Sleep(pause);
    lock (jobs) Release(id, job);
  }

  static void Release(string id, IntPtr job) {
    jobs.Remove(id);
    CloseHandle(job);
    Console.WriteLine("released " + id);
  }

  static bool HasMembers(IntPtr job) {
    int[] counts = new int[AccountingInts];
    QueryInformationJobObject(job, Accounting, counts, AccountingInts * 4, IntPtr.Zero);
    return counts[ActiveProcesses] > 0;
  }
}`;
