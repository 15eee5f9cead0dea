import type { Config } from "../../protocol/index.ts";
import { reportOf } from "../../protocol/index.ts";
import type { CheckResult } from "../../system/index.ts";
import { describeShell, shellKind } from "./programs.ts";

const CHECK_MS = 20_000;

/** Runs a command the way the tool does, outside the sandbox. */
export async function checkShell(config: Config): Promise<CheckResult> {
  const { startRunner } = await import("./runner.ts");
  const { within } = await import("../../system/index.ts");
  const name = describeShell(config);
  try {
    const runner = startRunner(shellKind(config), process.cwd());
    await within(CHECK_MS, runner.run("echo ready"));
    await runner.end();
    const { text } = await runner.output.take({ more: false, legacyEncoding: config.legacyEncoding });
    if (text.trim() === "ready") return { ok: true, message: `Commands run in ${name}.` };
    const answer = text.trim() || "no answer";
    return {
      ok: false,
      message: `${name} failed a trial (${answer}). Reinstall it, or change "shell" in config.json.`,
    };
  } catch (error) {
    return { ok: false, message: reportOf(error).message };
  }
}
