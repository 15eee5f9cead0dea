import * as z from "zod";
import type { InputOrigin, MessageState } from "./records.ts";

/** How Longhaul reaches a session that another program owns: all of Codex, only its queue, or a worker that claims. */
export type Route = "live" | "queue" | "bridge";

/** What is false is refused, never imitated. */
export type HostCapabilities = {
  session_queue: boolean;
  reply_readback: boolean;
  claim_wait: boolean;
  streaming: boolean;
  live_steering: boolean;
  interrupt: boolean;
  approvals: boolean;
};

const QUEUE_ALONE: HostCapabilities = {
  session_queue: true,
  reply_readback: true,
  claim_wait: false,
  streaming: false,
  live_steering: false,
  interrupt: false,
  approvals: false,
};

export const CAPABILITIES: Record<Route, HostCapabilities> = {
  live: { ...QUEUE_ALONE, streaming: true, live_steering: true, interrupt: true, approvals: true },
  queue: QUEUE_ALONE,
  bridge: { ...QUEUE_ALONE, claim_wait: true },
};

/** A Codex that listens on a loopback port, in place of its usual socket. */
export const codexServer = z.strictObject({
  url: z.string().regex(/^ws:\/\/(127\.0\.0\.1|\[::1\]):\d+\/?$/, "It must look like ws://127.0.0.1:4500"),
  token_file: z.string().min(1),
});
export type CodexServer = z.infer<typeof codexServer>;

/** A Codex thread that is open now. `ref` stands for its id, which stays private. */
export type ThreadDescriptor = {
  ref: string;
  route: "live" | "queue";
  title: string;
  /** The last part of its folder's path. */
  folder: string;
  running: boolean;
  capabilities: HostCapabilities;
  updated_at: number;
  /** Why it cannot be picked. */
  obstacle?: "other_workspace" | "no_turn" | "attached";
};

/** `unbound` waits for its worker's first call. `stale` has lost its host, and nothing takes its place. */
export type AttachedLifecycle = "unbound" | "connecting" | "ready" | "running" | "stale";

/** It holds no thread id, path or message. */
export type AttachmentView = {
  /** Also the id of its session. */
  id: string;
  goal: string;
  agent: string;
  route: Route;
  /** `codex`, or a worker's surface. */
  host: string;
  capabilities: HostCapabilities;
  lifecycle: AttachedLifecycle;
  /** The host's own sandbox and approval policy, which are what holds its work. */
  policy?: { sandbox: string; approvals: string };
  /** After an interrupt the queue waits for the person. */
  held: boolean;
  pending: number;
  /** Messages that wait for the person to requeue or dead-letter them. */
  undecided: number;
};

export function isUndecided({ state }: { state: MessageState }): boolean {
  return state === "lost" || state === "timed_out";
}

/** `reply` is the host's answer or, if it `failed`, the reason. */
export type AttachedMessage = {
  id: string;
  key: string;
  origin: InputOrigin;
  text: string;
  state: MessageState;
  reply?: string;
};

export type AttachedNews =
  /** New, or changed. */
  | { type: "attachment"; view: AttachmentView }
  | { type: "attachment_removed"; attachment: string }
  | { type: "attached_message"; attachment: string; message: AttachedMessage };
