import type { HomeDatabase } from "../goals/index.ts";
import type {
  DeadReason,
  EffectKind,
  FailureReport,
  IngressMode,
  LarkDecision,
  Policy,
  Rejection,
  Source,
  Stage,
  Worded,
} from "../protocol/index.ts";
import { Failure, t } from "../protocol/index.ts";
import type { Database, Table } from "../system/index.ts";
import type { Card, Incoming, Reply } from "./contract.ts";

export type RejectionCounts = Partial<Record<Rejection, number>>;

export type App = {
  id: string;
  domain: string;
  name: string;
  /** The bot's own id, by which mentions are matched. */
  bot: string;
  scopes: string[];
  owner?: string;
  paired_chat?: string;
  direct_chats: string[];
  unheard: string[];
  rejected: RejectionCounts;
};

export type Connection = {
  id: string;
  goal: string;
  agent: string;
  app: string;
  source: Source;
  policy: Policy;
  /** The agent's session, once it has had one. Only the owner's rebinding changes it. */
  session?: string;
  /** All that was created before this time is settled. Catching up starts here. */
  cursor: number;
  /** All that was created before this time is captured. */
  scanned: number;
  /** Latest first. */
  threads: string[];
  captured: number;
  rejected: RejectionCounts;
  last_event_at?: number;
  caught_up_at?: number;
  /** The answer that was last replied with. */
  last_answer?: string;
};

/** `text` is the todo, the decision that is asked for, or the reason for doing nothing. */
export type Effect = { kind: EffectKind; text?: string };

/** What a session is given for an event, and the key that makes it take that once. */
export type Delivery = { key: string; session: string; text: string };

export type InboxEvent = {
  key: string;
  connection: string;
  goal: string;
  /** A comment that is `passed_over` has not been admitted. It is kept only to be shown. */
  status: "pending" | "dead" | "settled" | "passed_over";
  passed_over?: Rejection;
  stage: Stage;
  mode: IngressMode;
  fell_back: boolean;
  /** How it addresses the agent. Without this it is only context, and needs no reply. */
  attention?: "question" | "mention" | "reply";
  /** Events are in the order of `created_at`, and then of this. */
  number: number;
  created_at: number;
  at: number;
  /** Deleted when it is settled, as are `earlier`, `delivery`, `decision`, `cause` and `reply`. */
  incoming?: Incoming;
  /** The talk in the chat that it was first delivered with. */
  earlier?: string[];
  /** The question that it answers. */
  answers?: string;
  expires_at?: number;
  /** Recorded before the session is given it, so that a restart gives the same session the same words. */
  delivery?: Delivery;
  /** The session has confirmed that it has the delivery. */
  handed?: boolean;
  /** When it was last delivered to a session. It counts against the daily limit from then. */
  begun_at?: number;
  /** How often it has been taken up again, by Longhaul or by the owner. */
  round: number;
  /** How many turns have ended without settling it, since the owner last retried it. */
  tries?: number;
  /** What went wrong at the last try. It has a code if something failed. */
  cause?: Worded & Partial<FailureReport>;
  /** It is not delivered again before this time. */
  retry_at?: number;
  /** What the agent has decided. It takes effect when the turn is over, however that ends. */
  decision?: LarkDecision;
  effect?: Effect;
  reply?: Reply & { tried_at?: number; id?: string };
  response?: "verified" | "no_reply";
  dead?: DeadReason;
  /** The chat has been told that it is a dead letter. */
  told?: boolean;
};

/** A card that is on show. `message` is set once the provider has it. */
export type ShownCard = Card & { connection: string; ask: string; takesWords: boolean; message?: string };

export type Store = Pick<Database, "transaction"> & {
  apps: Table<App>;
  connections: Table<Connection>;
  events: Table<InboxEvent>;
  /**
   * Every event that was ever admitted or rejected. It outlasts its connection, so that attaching again replays
   * nothing. 0.1.0 did not note which were `admitted`.
   */
  seen: Table<{ key: string; admitted?: true }>;
  /** What the bot has sent, so that a reply to it is known for one. */
  sent: Table<{ id: string }>;
  cards: Table<ShownCard>;
};

export const PENDING = "connection = ? AND status = 'pending'";
export const IN_ORDER = "ORDER BY created_at, number";

/** The goals' own store has none of these tables, so that no body, author or cursor can reach a goal's status. */
export function openConnectorStore({ table, transaction, importOld }: HomeDatabase): Store {
  importOld("connectors");
  return {
    transaction,
    apps: table("apps", "id"),
    connections: table("connections", "id"),
    events: table("events", "key"),
    seen: table("seen", "key"),
    sent: table("sent", "id"),
    cards: table("cards", "key"),
  };
}

/** With several apps there is no default. */
export function appOf(store: Store, id: string | undefined): App {
  const [app, ...others] = id === undefined ? store.apps.all("true") : store.apps.all("id = ?", id);
  if (!app) throw new Failure("not_found", t("lark.no_app", { id: id ? ` ${id}` : "" }));
  if (others.length === 0) return app;
  throw new Failure("bad_input", t("lark.name_app", { apps: [app, ...others].map(({ id }) => id).join(", ") }));
}

export function connectionOf(store: Store, id: string): Connection {
  const connection = store.connections.first("id = ?", id);
  if (connection) return connection;
  throw new Failure("not_found", t("lark.no_connection", { id }));
}

export function eventOf(store: Store, key: string): InboxEvent {
  const event = store.events.first("key = ?", key);
  if (!event) throw new Failure("not_found", t("lark.no_event", { key }));
  return event;
}

/** The whole key of the one event whose key has this start. */
export function eventKeyOf(store: Store, start: string): string {
  const [event, other] = store.events.all("instr(key, ?) = 1 LIMIT 2", start);
  if (!event) throw new Failure("not_found", t("lark.no_event", { key: start }));
  if (other) throw new Failure("bad_input", t("lark.several_events", { key: start }));
  return event.key;
}

// Each change starts from what is stored, so that none is lost to an older copy.

export function changeApp(store: Store, id: string, change: (app: App) => Partial<App>): void {
  const app = appOf(store, id);
  store.apps.put({ ...app, ...change(app) });
}

export function changeConnection(store: Store, id: string, change: (old: Connection) => Partial<Connection>): void {
  const connection = connectionOf(store, id);
  store.connections.put({ ...connection, ...change(connection) });
}

export function changeEvent(store: Store, key: string, change: Partial<InboxEvent>): InboxEvent {
  const event = { ...eventOf(store, key), ...change };
  store.events.put(event);
  return event;
}

export function counted(tally: RejectionCounts, reason: Rejection): RejectionCounts {
  return { ...tally, [reason]: (tally[reason] ?? 0) + 1 };
}
