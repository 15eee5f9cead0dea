import * as z from "zod";
import type { Worded } from "./text.ts";

/** The programs that Longhaul installs and runs in place of its built-in runtime. */
export const MANAGED_KINDS = ["pi", "dsh"] as const;
export type ManagedKind = (typeof MANAGED_KINDS)[number];

/** What runs a session in place of the built-in loop. An `attached` host was running before Longhaul came to it. */
export type SessionRuntime = ManagedKind | "attached";

/** How many of its packages an installation has fetched. */
export type InstallProgress = { runtime: ManagedKind; fetched: number; total: number };

export const runtimeKind = z.enum(["builtin", "pi", "dsh"]);
export type RuntimeKind = z.infer<typeof runtimeKind>;

/** Who owns the process: Longhaul, or a program that was already running. It never changes by itself. */
export type ExecutionMode = "managed_agent_runtime" | "attached_app_session";

/** What a runtime can do. What is false is refused, never imitated. */
export type RuntimeCapabilities = { resume: boolean; live_steering: boolean; interrupt: boolean; usage: boolean };

/** `message` says what to do about a runtime that is not ready. */
export type RuntimeProbe = { ready: true; version: string } | ({ ready: false } & Worded);

export type RuntimeView = { kind: RuntimeKind; mode: ExecutionMode; capabilities: RuntimeCapabilities } & RuntimeProbe;
