import * as z from "zod";
import type { Rejection } from "../../protocol/index.ts";
import { press } from "../cards.ts";
import type { Context } from "../context.ts";
import { CLOCK_SLACK_MS } from "../contract.ts";
import { capture } from "../ingress/capture.ts";
import { type App, appOf, changeApp, changeConnection, counted } from "../store.ts";
import { incomingFor } from "./chat.ts";
import { incomingOf, isInTopic, pushedMessage } from "./messages.ts";
import { matchesPairing, type Pairing } from "./pairing.ts";
import { cardOf } from "./text.ts";

/** What the listener needs of the rest of the hub. */
export type ListenerHooks = {
  pairing(): Pairing | undefined;
  paired(message: string): void;
  isCaughtUp(connection: string): boolean;
  catchUp(connection: string): void;
};

type Pushed = z.infer<typeof pushedMessage>;

const envelope = z.object({ header: z.object({ event_type: z.string(), app_id: z.string() }), event: z.unknown() });
const commentNotice = z.object({
  notice_meta: z.object({ file_token: z.string(), from_user_id: z.object({ open_id: z.string() }).optional() }),
});
const cardPress = z.object({
  operator: z.object({ open_id: z.string() }),
  action: z.object({ value: z.object({ card: z.string(), choice: z.int() }) }),
  context: z.object({ open_message_id: z.string() }),
});

/** Gives the handler of one app's pushed events. It resolves, and so lets the ack go, only when the event is on disk. */
export function createListener(
  context: Context,
  appId: string,
  hooks: ListenerHooks,
): (payload: unknown) => Promise<object | undefined> {
  const { store } = context;
  let batch: { messages: Pushed[]; stored: Promise<undefined> } | undefined;

  function reject(reason: Rejection): undefined {
    changeApp(store, appId, ({ rejected }) => ({ rejected: counted(rejected, reason) }));
  }

  function pair(app: App, message: Pushed): boolean {
    const { text, author, unfit } = incomingOf(message, app, message.direct);
    if (unfit || !matchesPairing(hooks.pairing(), text)) return false;
    const direct_chats = message.direct ? [message.chat_id, ...app.direct_chats] : app.direct_chats;
    changeApp(store, appId, () => ({ owner: author, paired_chat: message.chat_id, direct_chats }));
    hooks.paired(message.message_id);
    return true;
  }

  /** Stores a message as an event of its connection, and returns that connection's id. */
  function route(message: Pushed): string | undefined {
    const app = appOf(store, appId);
    if (pair(app, message)) return undefined;
    const inChat = store.connections
      .all("app = ?", appId)
      .flatMap(({ id, source }) => (source.kind === "chat" && source.chat === message.chat_id ? { id, source } : []));
    const { id, source } = inChat.find(({ source }) => isInTopic(message, source.topic)) ?? inChat[0] ?? {};
    if (!id || !source) return reject("no_route");
    const incoming = incomingFor(message, app, source, message.direct);
    capture(store, id, incoming, "push");
    if (hooks.isCaughtUp(id)) {
      const upTo = Math.min(incoming.created_at, Date.now()) - CLOCK_SLACK_MS;
      changeConnection(store, id, ({ scanned }) => ({ scanned: Math.max(scanned, upTo) }));
    }
    return id;
  }

  /** Messages that come together share one write to the disk, so that a burst is acked in time. */
  function keep(message: Pushed): Promise<undefined> {
    const messages: Pushed[] = [];
    batch ??= {
      messages,
      stored: new Promise(setImmediate).then(() => {
        batch = undefined;
        for (const id of new Set(store.transaction(() => messages.map(route)))) if (id) context.changed(id);
        return undefined;
      }),
    };
    batch.messages.push(message);
    return batch.stored;
  }

  /**
   * A comment notice holds no text, so it only triggers a catch-up. One also follows every connect, so none need be
   * stored.
   */
  function notice({ notice_meta: { file_token, from_user_id } }: z.infer<typeof commentNotice>): undefined {
    const connections = store.connections.all("app = ?", appId);
    const listener = connections.find(({ source }) => source.kind === "comments" && source.document === file_token);
    if (!listener) reject("no_route");
    else if (from_user_id?.open_id !== appOf(store, appId).bot) hooks.catchUp(listener.id);
  }

  async function answerPress({ operator, action, context: where }: z.infer<typeof cardPress>): Promise<object> {
    const pressed = { ...action.value, app: appId, person: operator.open_id, message: where.open_message_id };
    const { accepted, words, card } = await press(context, pressed);
    const toast = { type: accepted ? "success" : "warning", content: words };
    return { toast, card: card && { type: "raw", data: cardOf(card) } };
  }

  function checked<Event, Result>(
    schema: z.ZodType<Event>,
    event: unknown,
    handle: (event: Event) => Result,
  ): Result | undefined {
    const { data, success } = schema.safeParse(event);
    return success ? handle(data) : reject("malformed");
  }

  return async (payload) =>
    checked(envelope, payload, ({ header, event }) => {
      if (header.app_id !== appId) return reject("wrong_app");
      if (header.event_type === "im.message.receive_v1") return checked(pushedMessage, event, keep);
      if (header.event_type === "drive.notice.comment_add_v1") return checked(commentNotice, event, notice);
      if (header.event_type === "card.action.trigger") return checked(cardPress, event, answerPress);
      return reject("unsupported_type");
    });
}
