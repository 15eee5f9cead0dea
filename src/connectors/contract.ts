import type { ConnectorCapability, Language, Policy, Rejection, Text } from "../protocol/index.ts";
import { Failure, type FailureCode } from "../protocol/index.ts";

/** The provider's clock and ours may differ by this much. */
export const CLOCK_SLACK_MS = 5 * 60_000;

/** Where an answer goes. Only the provider looks inside. */
export type Target = { id: string; thread?: string; standalone?: boolean };

/** One event from any provider, whether it was pushed or found by catching up. */
export type Incoming = {
  /** The provider's own, and the same however the event came. */
  id: string;
  created_at: number;
  author: string;
  text: string;
  /** It names the bot by id, or was sent to the bot alone. */
  addressed: boolean;
  /** The id of what it answers. */
  parent?: string;
  target: Target;
  /** The passage that a comment is on, and the replies before it. */
  context?: { anchor?: string; chain: string[] };
  /** The provider already knows that it cannot be taken in. */
  unfit?: Rejection;
};

/** The agent's `text` may be cut short. Longhaul's `note` of what is on record follows it whole. */
export type Reply = { text: string; note?: string; language?: Language };

/** `tried_at` is set if it may have been sent before, with an unknown result. */
export type Outgoing = Reply & { key: string; target: Target; tried_at?: number };

export type Card = { key: string; title: string; text: string; choices: string[] };

/** One external source, as the lifecycle sees it. What `capabilities` lacks is never called. */
export type Connector = {
  capabilities: ConnectorCapability[];
  /** A bounded read of what was created since `cursor`, oldest first. `complete` is false if the bound cut it short. */
  catchUp?(cursor: number, threads: string[]): Promise<{ events: Incoming[]; complete: boolean }>;
  /** For a source whose pushes cannot be relied on. */
  pollMs?: number;
  replies?: {
    /** At most once for each key. Gives where it landed. */
    send(reply: Outgoing, policy: Policy): Promise<Target>;
    readBack(reply: Outgoing, id: string, policy: Policy): Promise<boolean>;
  };
  /** Only a conversation has these. Each gives the id of what it sent. */
  notices?: {
    post(key: string, text: string): Promise<string>;
    show(card: Card): Promise<string>;
    replace(id: string, card: Card): Promise<void>;
  };
};

/** With `retryAt` the same call may work then. Without it, a person has to act. */
export class ProviderError extends Failure {
  readonly retryAt?: number;

  constructor(code: FailureCode, text: Text, retryAt?: number) {
    super(code, text);
    this.retryAt = retryAt;
  }
}
