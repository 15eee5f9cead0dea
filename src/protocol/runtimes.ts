import * as z from "zod";
import type { Worded } from "./text.ts";

export const runtimeKind = z.enum(["builtin", "pi", "dsh"]);
export type RuntimeKind = z.infer<typeof runtimeKind>;

/** Who owns the process: Longhaul, or a program that was already running. It never changes by itself. */
export type ExecutionMode = "managed_agent_runtime" | "attached_app_session";

/** What a runtime can do. What is false is refused, never imitated. */
export type RuntimeCapabilities = { resume: boolean; live_steering: boolean; interrupt: boolean; usage: boolean };

/** `message` says how to mend a runtime that is not ready. */
export type RuntimeProbe = { ready: true; version: string } | ({ ready: false } & Worded);

export type RuntimeView = { kind: RuntimeKind; mode: ExecutionMode; capabilities: RuntimeCapabilities } & RuntimeProbe;
