import * as z from "zod";
import type { Worded } from "./text.ts";

/** The programs that Longhaul installs and runs in place of its built-in runtime. */
export const MANAGED_KINDS = ["pi", "dsh"] as const;
export type ManagedKind = (typeof MANAGED_KINDS)[number];

/** The text that says which tools are a runtime's own, and which are Longhaul's. */
export const WHOSE_TOOLS = { pi: "runtime.pi_tools", dsh: "runtime.dsh_tools" } as const;

/** By the name of a tool of Pi's or dsh's, that of the tool of Longhaul's which it replaces. */
const COUNTERPARTS = new Map([
  ["read", "read_file"],
  ["read_image", "read_file"],
  ["write", "write_file"],
  ["edit", "edit_file"],
  ["bash", "shell"],
]);

/** So that a call is shown and counted alike, whichever runtime made it. */
export function ourNameFor(tool: string): string {
  return COUNTERPARTS.get(tool) ?? tool;
}

/** A file or folder of a runtime's own skills or extensions. The person trusts it as it is at `digest`. */
export type AddOn = {
  kind: "skills" | "extensions";
  path: string;
  names: string[];
  digest: string;
  state: "trusted" | "untrusted" | "changed";
};

/** An agent of the person's that speaks the Agent Client Protocol, by its name among `acpAgents` or the presets. */
export type AcpKind = `acp:${string}`;

/** What Longhaul starts for each turn of a session. */
export type DrivenKind = ManagedKind | AcpKind;

/** What runs a session in place of the built-in loop. An `attached` host was running before Longhaul came to it. */
export type SessionRuntime = DrivenKind | "attached";

/** How many of its packages an installation has fetched. */
export type InstallProgress = { runtime: ManagedKind; fetched: number; total: number };

export type RuntimeKind = "builtin" | DrivenKind;

export const runtimeKind = z.custom<RuntimeKind>(
  (kind) => typeof kind === "string" && /^(builtin|pi|dsh|acp:\S+)$/.test(kind),
  "expected builtin, pi, dsh or acp:NAME",
);

export function isAcp(runtime: string | undefined): runtime is AcpKind {
  return runtime?.startsWith("acp:") ?? false;
}

export function acpName(kind: AcpKind): string {
  return kind.slice("acp:".length);
}

/** Who owns the process: Longhaul, or a program that was already running. It never changes by itself. */
export type ExecutionMode = "managed_agent_runtime" | "attached_app_session";

/** What a runtime can do. What is false is refused, never imitated. */
export type RuntimeCapabilities = { resume: boolean; live_steering: boolean; interrupt: boolean; usage: boolean };

/** `message` says what to do about a runtime that is not ready. An ACP agent's version is not known until it runs. */
export type RuntimeProbe = { ready: true; version?: string } | ({ ready: false } & Worded);

/** `untested` marks a preset that was never run against the real program. */
export type RuntimeView = {
  kind: RuntimeKind;
  mode: ExecutionMode;
  capabilities: RuntimeCapabilities;
  untested?: true;
} & RuntimeProbe;
