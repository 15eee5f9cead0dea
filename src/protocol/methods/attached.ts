import * as z from "zod";
import { type AttachedMessage, type AttachmentView, codexServer, type ThreadDescriptor } from "../attached.ts";
import { agentReport, shortName } from "../goal-drafts.ts";
import type { AttemptOutcome, GoalState, GoalStatus, Hold } from "../goals.ts";
import type { InputOrigin } from "../records.ts";
import type { Text } from "../text.ts";
import { takes } from "./method.ts";

const id = z.string().min(1).max(200);
const attachment = id;
const goal = id;
/** May be left out when the goal has only one. */
const agent = id.optional();
const words = z
  .string()
  .max(100_000)
  .refine((text) => text.trim() !== "", "It is empty");
const seconds = z.number().positive();

/** Who is calling: it must be the host's session that is attached to this agent. */
const caller = { goal, agent: id, session: id };

/** The latest messages and all unanswered ones. `problem` says why it is stale. The conversation is the session's. */
export type AttachedMessages = { messages: AttachedMessage[]; problem?: string; i18n?: Text };

export type Claim = { claimed: false } | { claimed: true; turn_id: string; origin: InputOrigin; text: string };

/** With `busy`, another attempt has the workspace. */
export type Assignment = { attempt: string; order: string } | { hold: Hold | "not_running" | "busy" };

export type Settlement = { outcome: AttemptOutcome; summary: string; output?: string; goal: GoalState };

export const attachedMethods = {
  "attach/list": takes({}).gives<AttachmentView[]>(),
  /** The threads that a running Codex has open, latest first. It starts nothing, and loads none. */
  "attach/discover": takes({ goal, server: codexServer.optional() }).gives<ThreadDescriptor[]>(),
  /** Binds the agent to the thread that `ref` stands for. From then on Longhaul runs no attempt for that agent. */
  "attach/codex": takes({ goal, agent, ref: id, server: codexServer.optional() }).gives<AttachmentView>(),
  /** Names the one session of another host that may bind to the agent through the bridge. */
  "attach/worker": takes({ goal, agent, surface: shortName, session: id }).gives<AttachmentView>(),
  /** Leaves the host and the goal as they are. Refused while messages wait, unless they may be dropped. */
  "attach/detach": takes({ attachment, dead_letter: z.boolean().default(false) }).gives(),
  "attach/open": takes({ attachment }).gives<AttachedMessages>(),
  /** On disk when it resolves, and a resend under its `key` is not doubled. `steer` fails closed unless the host is live. */
  "attach/send": takes({
    attachment,
    text: words,
    key: id,
    delivery: z.enum(["steer", "queue"]).default("queue"),
    origin: z.enum(["web", "lark"]).default("web"),
    expires_seconds: seconds.max(3600).default(3600),
  }).gives<AttachedMessage>(),
  /** Ends the host's turn, and holds the queue until the next message or `attach/resume`. */
  "attach/interrupt": takes({ attachment }).gives(),
  /** Lets the queue go on, after connecting again if the host was lost. */
  "attach/resume": takes({ attachment }).gives(),
  /** For a message that was lost or timed out. A queued one can be dead-lettered too. */
  "attach/decide": takes({ attachment, message: id, decision: z.enum(["requeue", "dead_letter"]) }).gives(),
  /** What to tell the host so that it works on the goal by itself, and how to give it `longhaul mcp`. */
  "attach/automation": takes({ attachment }).gives<{ prompt: string; setup: string }>(),

  /** A repeat changes nothing. Another endpoint is refused. */
  "bridge/bind": takes({ ...caller, surface: id, endpoint: id }).gives<AttachmentView>(),
  /** The oldest message, waiting for one if need be. While it is held, only its own `claim_id` gets anything. */
  "bridge/claim": takes({
    ...caller,
    claim_id: id,
    wait_seconds: z.number().min(0).max(1800).default(0),
    lease_seconds: seconds.max(86_400).default(1800),
  }).gives<Claim>(),
  /** Stores the one reply. It finishes a message, never a todo. A repeat under its `completion_id` changes nothing. */
  "bridge/complete": takes({ ...caller, turn_id: id, claim_id: id, completion_id: id, response: words }).gives(),

  "work/status": takes(caller).gives<GoalStatus>(),
  /** Begins an attempt, or gives the open one again and renews its lease. */
  "work/next": takes(caller).gives<Assignment>(),
  /** Ends the attempt: as done, unless `report` says otherwise. Resolves once it is checked. A repeat gives the same. */
  "work/submit": takes({
    ...caller,
    attempt: id,
    summary: z.string().max(4000).optional(),
    report: agentReport.optional(),
  }).gives<Settlement>(),
};
