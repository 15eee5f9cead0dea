import type { FailureReport, InputOrigin, Text } from "../protocol/index.ts";

export type ChatInput = {
  key: string;
  text: string;
  origin: InputOrigin;
  /** `steer` joins the running turn, and `queue` waits for a turn of its own. */
  delivery: "steer" | "queue";
  /** The sender withdraws it then, and an attached host is no longer given it. */
  expires_at?: number;
};

/** Messages that one turn took together share an `id`. */
export type ChatAnswer = { kind: "answered"; id: string; text: string };

/** How a message's turn went. One that ran into a `limit` would do so again. Without a `failure` it was cut short. */
export type ChatOutcome =
  | ChatAnswer
  | { kind: "withdrawn" }
  | { kind: "stopped"; at: number }
  | { kind: "limit"; why: Text }
  | { kind: "failed"; failure?: FailureReport; retry_at?: number };

/**
 * A person's way into a session that exists, through the same queue as the window's. It is how a connector reaches any
 * runtime. It makes no session and grants nothing, and each call gives the same result after a restart.
 */
export type Chat = {
  /** On disk when it resolves. A key is queued once, however often it is sent. */
  send(input: ChatInput): Promise<void>;
  /** False if the agent already has it. */
  withdraw(key: string): Promise<boolean>;
  /** Waits for the first answer, or for the turn's end. The message is then out of the queue. Rejects when the signal aborts. */
  outcomeOf(key: string, until: "answer" | "end", signal: AbortSignal): Promise<ChatOutcome>;
};
