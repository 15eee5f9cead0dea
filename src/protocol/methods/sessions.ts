import * as z from "zod";
import { type Choice, EFFORTS } from "../config.ts";
import { MODES, type Mode } from "../policy.ts";
import type { TurnEnd } from "../records.ts";
import type { SessionRuntime } from "../runtimes.ts";
import { runtimeKind } from "../runtimes.ts";
import { recordId, session, takes } from "./method.ts";

/** `waiting` is for one of the five slots. `unread` has a result that nobody has seen. `busy` runs in another process. */
export type SessionStatus = "idle" | "waiting" | "running" | "needs_you" | "unread" | "busy";

/** Why work that the person asked for has come to rest unfinished. An `unsent` message never got its turn. */
export type Halt = TurnEnd | { reason: "unsent" };

export type SessionSummary = {
  /** What methods take as `session`. It differs from `name`, because a copied workspace has the same names. */
  id: string;
  /** The name of its folder, by which the command line knows it. */
  name: string;
  workspace: string;
  /** Empty until it is sent words or files. */
  title: string;
  /** It was never named or sent anything. */
  unused: boolean;
  model: string;
  /** Absent for the built-in runtime. */
  runtime?: SessionRuntime;
  mode: Mode;
  /** It works in a copy of its workspace. */
  lane?: boolean;
  /** Its own model, effort and cost limit. */
  choice?: Choice;
  created_at: number;
  updated_at: number;
  status: SessionStatus;
  /** Present until it goes on, or the person dismisses it. */
  halt?: Halt;
  /** How many of its subagents and background commands are running. */
  background: number;
  /** It was made elsewhere, and cannot go on until it is adopted. */
  read_only: boolean;
  /** Its model is the demo's script. */
  demo: boolean;
  forked_from?: { session: string; message_id: string };
};

/** `message_id` and `excerpt` are those of the latest matching message, unless the title or a message that waits matched. */
export type SessionHit = { session: SessionSummary; message_id?: string; excerpt?: string };

export const sessionMethods = {
  /** The sessions of all workspaces, most recently used first. */
  "session/list": takes({}).gives<SessionSummary[]>(),
  /** An empty session in a listed workspace. Its runtime must be ready, and never changes. */
  "session/create": takes({ workspace: z.string().min(1), runtime: runtimeKind.optional() }).gives<SessionSummary>(),
  /** Works during a turn too. */
  "session/rename": takes({ session, title: z.string().trim().min(1).max(200) }).gives(),
  /** Holds from the next call on, also in a turn that is running. */
  "session/mode": takes({ session, mode: z.enum(MODES) }).gives(),
  /** Changes only what is given; null goes back to the configuration. Fails for an effort that the model does not take. */
  "session/choose": takes({
    session,
    profile: z.string().min(1).nullish(),
    effort: z.enum(EFFORTS).nullish(),
    max_cost: z.number().positive().nullish(),
  }).gives(),
  /** Stops it and removes its ledgers and checkpoints for good. Ask the person first. */
  "session/delete": takes({ session }).gives(),
  /** Searches the titles, and what the person and the model said, in any letter case. At most 50 hits. */
  "session/search": takes({ query: z.string().trim().min(1) }).gives<SessionHit[]>(),
  /** A new session with the history up to and including that message, and the results of its calls. Its title is numbered. */
  "session/fork": takes({ session, message_id: recordId }).gives<SessionSummary>(),
  /** The conversation as Markdown, and a name to save it under. */
  "session/export": takes({ session }).gives<{ filename: string; markdown: string }>(),
  /** Trusts a read-only session, so that it can go on. */
  "session/adopt": takes({ session }).gives(),
  /** Takes a halted session off the "Needs you" list. It can still be continued. */
  "session/dismiss": takes({ session }).gives(),
  /** Says which session the person sees, or null while the window is away. It is then read, and does not notify. */
  "session/view": takes({ session: session.nullable() }).gives(),
};
