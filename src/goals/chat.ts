import type { InputOrigin } from "../protocol/index.ts";

export type ChatInput = {
  key: string;
  text: string;
  origin: InputOrigin;
  /** `steer` joins the running turn, and `queue` waits for a turn of its own. */
  delivery: "steer" | "queue";
  /** The sender withdraws it then, and an attached host is no longer given it. */
  expires_at?: number;
};

/** Messages that one turn took together share an `id`. Without `text`, the turn ended before the agent answered. */
export type ChatAnswer = { id: string; text?: string };

/**
 * A person's way into a session that exists, through the same queue as the window's. It is how a connector reaches any
 * runtime. It makes no session and grants nothing, and each call gives the same result after a restart.
 */
export type Chat = {
  /** On disk when it resolves. A key is queued once, however often it is sent. */
  send(input: ChatInput): Promise<void>;
  /** False if the agent already has it. */
  withdraw(key: string): Promise<boolean>;
  /** Waits for the answer. Undefined if the message was withdrawn. Rejects when the signal aborts. */
  answerTo(key: string, signal: AbortSignal): Promise<ChatAnswer | undefined>;
};
