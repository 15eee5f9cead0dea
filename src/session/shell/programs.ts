import { join } from "node:path";
import type { Config, ShellKind } from "../../protocol/index.ts";
import { Failure, type Text, t } from "../../protocol/index.ts";
import { findProgram, isProgram, WINDOWS_POWERSHELL } from "../../system/index.ts";

const MISSING: Record<ShellKind, Text> = {
  bash: t("config.no_bash"),
  powershell: t("config.no_pwsh"),
};

export function shellKind(config: Config): ShellKind {
  return config.shell ?? (process.platform === "win32" ? "powershell" : "bash");
}

export function shellProgram(kind: ShellKind): string {
  const program = kind === "bash" ? findBash() : findPowerShell();
  if (!program) throw new Failure("unavailable", MISSING[kind]);
  return program;
}

/** For the system prompt. The version follows from the program's name, so nothing is started. */
export function describeShell(config: Config): string {
  if (shellKind(config) === "bash") return "bash";
  return findPowerShell() === WINDOWS_POWERSHELL
    ? "Windows PowerShell 5.1 (it has no && or ||, > writes UTF-16, and Get-Content needs -Encoding utf8)"
    : "PowerShell 7";
}

function findPowerShell(): string | undefined {
  return findProgram("pwsh") ?? (process.platform === "win32" ? WINDOWS_POWERSHELL : undefined);
}

function findBash(): string | undefined {
  if (process.platform !== "win32") return findProgram("bash");
  // The bash on a Windows PATH is usually WSL's, which runs in another system. Git's lies near git.exe.
  const git = findProgram("git");
  if (!git) return undefined;
  return ["../..", "../../.."].map((up) => join(git, up, "bin/bash.exe")).find(isProgram);
}
