import * as z from "zod";
import type { FailureReport } from "./failure.ts";
import { saying } from "./issues.ts";
import { t, type Worded } from "./text.ts";

export const LARK_DOMAINS = { feishu: "https://open.feishu.cn", lark: "https://open.larksuite.com" };

const providerId = z.string().refine((id) => /^[\w-]{1,100}$/.test(id), saying(t("input.lark_id")));

/** What a connection listens to. A `topic` is the first message of one thread in the chat. */
export const source = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("chat"), chat: providerId, topic: providerId.optional() }),
  z.strictObject({ kind: z.literal("comments"), document: z.string().trim().min(1).max(2000) }),
]);

const ingressMode = z.enum(["live_steering", "session_queue", "async_inbox"]);

/** The most that each of a connection's limits can be set to. */
export const HIGHEST = { queue_limit: 1000, queue_minutes: 10_080, daily_limit: 10_000 };

/** Capture, ingress and reply are independent of one another. */
const policy = z.strictObject({
  capture: z.enum(["mentions", "configured_chat_all"]),
  ingress: ingressMode,
  /** Where a message goes when the session cannot be steered. With `none` it becomes a dead letter. */
  fallback: z.enum(["none", "session_queue", "async_inbox"]),
  reply: z.enum(["source_thread", "topic_reply", "configured_mirror", "none"]),
  /** The chat that `configured_mirror` answers in. */
  mirror: providerId.optional(),
  /** Who is heard besides the owner. Their words reach an agent that runs commands. */
  speakers: z.array(providerId).max(200),
  /** Who may decide on a card besides the owner. */
  approvers: z.array(providerId).max(200),
  /** Whether each finished todo is posted to the chat. */
  progress: z.boolean(),
  queue_limit: z.int().min(1).max(HIGHEST.queue_limit),
  queue_minutes: z.number().positive().max(HIGHEST.queue_minutes),
  /** How many messages an attached agent is given in any 24 hours. */
  daily_limit: z.int().min(1).max(HIGHEST.daily_limit),
});

export const policyChange = policy.partial();

const words = (longest: number): z.ZodString => z.string().trim().min(1).max(longest);

/** What an agent makes of a comment or an inbox message. Its own runtime and an attached host call the same tool. */
export const larkDecision = z.object({
  event: z.string().trim().describe("As given with the message."),
  effect: z
    .enum(["todo", "gate", "none"])
    .describe("todo: it calls for work. gate: the owner should decide on that work first. none: nothing follows."),
  text: words(2000).describe("The work, in your own words. For none, why nothing follows."),
  reply: words(20_000).describe("A brief answer to the sender, in their language. Promise only the work in text."),
});

export const ANSWER_TOOL = {
  name: "answer_lark",
  description: "Answer a Lark message that came with an event id, and record what follows from it. Then end your turn.",
};

export type LarkDecision = z.infer<typeof larkDecision>;

export type Source = z.infer<typeof source>;
export type Policy = z.infer<typeof policy>;
export type IngressMode = z.infer<typeof ingressMode>;

export function defaultPolicy(kind: Source["kind"], canBeSteered = true): Policy {
  const fromChat = canBeSteered ? "live_steering" : "session_queue";
  const ingress = kind === "chat" ? fromChat : "async_inbox";
  const settings = { capture: "mentions", ingress, fallback: "none", reply: "source_thread" } as const;
  const limits = { queue_limit: 20, queue_minutes: 60, daily_limit: 50 };
  return { ...settings, ...limits, speakers: [], approvers: [], progress: true };
}

/** What a connector can do. Each needs permissions of its own, and one that is missing is not emulated. */
export type ConnectorCapability =
  | "receive_mentions"
  | "receive_direct"
  | "receive_all"
  | "history"
  | "reply"
  | "readback"
  | "list_chats"
  | "document_body"
  | "wiki_links"
  | "comment_list"
  | "comment_reply"
  | "comment_notices";

export type Requirement = {
  provider: "lark";
  capability: ConnectorCapability;
  granted: boolean;
  /** The exact scopes that are lacking. */
  missing: string[];
  /** They count only once a new version of the app is published and approved. */
  needs_publishing: boolean;
  /** The console's page that adds them to this app. */
  repair_url?: string;
};

/** Why an event was not admitted. */
export type Rejection =
  | "not_addressed"
  | "topic_mismatch"
  | "author_not_listed"
  | "not_a_person"
  | "unsupported_type"
  | "solved"
  | "duplicate"
  | "pairing"
  | "no_route"
  | "wrong_app"
  | "malformed"
  | "not_an_approver";

/** Why an admitted event became a dead letter. */
export type DeadReason =
  | "session_unavailable"
  | "session_replaced"
  | "cannot_steer"
  | "goal_finished"
  | "budget_spent"
  | "daily_limit"
  | "queue_full"
  | "expired"
  | "cancelled"
  /** The agent's turn failed, or was cut short, each time. */
  | "turn_failed"
  | "turn_stopped"
  /** The agent never said what follows from it. */
  | "undecided"
  | "reply_failed"
  | "readback_mismatch";

/** In the order in which an event passes them. */
export type Stage = "captured" | "processing" | "decided" | "effected" | "replied" | "acked";

export type EffectKind = "working_session_turn" | "todo_update" | "gate" | "answer" | "no_follow_up";

// The views down to `MaterialView` hold no text, author, chat, document or cursor.

/** An event is at most one of question, mention and reply. */
export type Urgency = {
  pending_count: number;
  direct_question_count: number;
  direct_mention_count: number;
  reply_to_operator_count: number;
  oldest_pending_age_seconds: number;
  thread_complete: boolean;
  reply_due: boolean;
};

/** `connected` has a socket, and `listening` has also caught up. `stale`: its session was replaced, or catching up failed. */
export type ConnectionState = "connected" | "listening" | "stale" | "disconnected";

export type ConnectionView = Pick<Policy, "capture" | "ingress" | "fallback" | "reply"> & {
  id: string;
  goal: string;
  agent: string;
  provider: "lark";
  source_kind: Source["kind"];
  state: ConnectionState;
  /** Offer `connector/rebind`. */
  session_replaced: boolean;
  capabilities: ConnectorCapability[];
  urgency: Urgency;
  dead_letters: number;
  /** The comments that its capture or its speakers leave out. */
  passed_over: number;
  last_event_at?: number;
  caught_up_at?: number;
  rejected: Partial<Record<Rejection, number>>;
  /** What keeps it from working, and what to do about that. */
  problem?: FailureReport;
};

/** The one ingress receipt of an event, with how far it has come. */
export type Receipt = {
  /** Also its key for deduplication. */
  event: string;
  at: number;
  mode: IngressMode;
  fell_back: boolean;
  stage: Stage;
  effect?: EffectKind;
  response?: "verified" | "no_reply";
  dead?: DeadReason;
  /** How many turns have ended without settling it. */
  tries?: number;
};

/** A document whose body a goal's agents are given. A newer revision counts only once the owner accepts it. */
export type MaterialView = {
  id: string;
  goal: string;
  revision: number;
  accepted_at: number;
  checked_at: number;
  freshness: "current" | "outdated";
  conflict_policy: "owner_accepts";
};

// These are for the owner's own screens.

export type AppView = {
  id: string;
  name: string;
  domain: string;
  paired: boolean;
  connected: boolean;
  requirements: Requirement[];
  /** The chat in which the owner paired. */
  paired_chat?: string;
  /** The latest people who were not heard, to choose speakers and approvers from. */
  unheard: string[];
  /** Events that belonged to no connection. */
  rejected: Partial<Record<Rejection, number>>;
  problem?: FailureReport;
};

export type ConnectionDetail = { app: string; source: Source; policy: Policy };

/** `author` and `text` are gone once it is acknowledged. */
export type EventView = Receipt & {
  author?: string;
  text?: string;
  /** Why nothing followed from it. */
  rationale?: string;
  /** What went wrong at the last try. It can quote a service. */
  cause?: Worded;
  passed_over?: Rejection;
};

export type ConnectorNews =
  /** New, or changed. */
  | { type: "connector"; connection: ConnectionView }
  | { type: "connector_removed"; id: string }
  /** An app was added, paired, connected or removed: read `lark/apps` again. */
  | { type: "lark_app"; app: string }
  /** The code was received. */
  | { type: "lark_paired"; app: string };
