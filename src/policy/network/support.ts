import { Failure, t } from "../../protocol/index.ts";
import { BUBBLEWRAP_BASE, findProgram, sandboxAvailable } from "../../system/index.ts";

/** Whether a list of hosts can be offered. Only `tryAllowlist` is sure of it. */
export async function allowlistAvailable(): Promise<boolean> {
  return process.platform === "linux" && (await sandboxAvailable());
}

/** Throws, with the reason, unless commands can be held to a list of hosts here. */
export async function tryAllowlist(): Promise<void> {
  if (process.platform !== "linux") throw new Failure("unavailable", t("goal.hosts_need_linux"));
  if (!(await sandboxAvailable())) throw new Failure("unavailable", t("goal.hosts_need_sandbox"));
  const { openNamespace } = await import("./namespace.ts");
  const { execFile } = await import("node:child_process");
  const namespace = await openNamespace();
  const [program, ...args] = namespace.enter([findProgram("bwrap") ?? "bwrap", ...BUBBLEWRAP_BASE]);
  const cause = await new Promise<string | undefined>((resolve) => {
    execFile(program, [...args, "/bin/sh", "-c", ":"], { env: {} }, (error, _output, stderr) =>
      resolve(error ? stderr.trim() || error.message : undefined),
    );
  });
  namespace.close();
  if (cause) throw new Failure("unavailable", t("goal.no_private_network", { cause }));
}
