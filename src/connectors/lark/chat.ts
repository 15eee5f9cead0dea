import type { Policy, Source } from "../../protocol/index.ts";
import { Failure, reportOf, t } from "../../protocol/index.ts";
import { CLOCK_SLACK_MS, type Connector, type Incoming, type Outgoing, ProviderError } from "../contract.ts";
import type { App } from "../store.ts";
import type { Api } from "./api.ts";
import { incomingOf, isInTopic, type Message } from "./messages.ts";
import { isPairingCode } from "./pairing.ts";
import { grantedAmong } from "./scopes.ts";
import { cardOf, messageText, postOf, readsAs, replyText, sanitized, signed } from "./text.ts";

type Chat = Extract<Source, { kind: "chat" }>;
type Listing = { items: Message[]; complete: boolean };
type Content = { msg_type: string; content: string; uuid: string };

const CHAT_PAGES = 20;
const THREAD_PAGES = 2;
const MOST_THREADS = 10;
/** Lark honours a uuid for an hour. */
const UUID_LIFE_MS = 55 * 60_000;

export function chatConnector(api: Api, app: App, source: Chat): Connector {
  const capabilities = grantedAmong(
    app,
    ["receive_mentions", "receive_all", "history", "reply", "readback"],
    source.chat,
  );
  const canReply = capabilities.includes("reply");
  return {
    capabilities,
    catchUp: capabilities.includes("history") ? (...from) => catchUp(api, app, source, ...from) : undefined,
    replies: canReply && capabilities.includes("readback") ? repliesIn(api, app, source) : undefined,
    notices: canReply ? noticesIn(api, source) : undefined,
  };
}

export function incomingFor(message: Message, app: App, { topic }: Chat, direct: boolean): Incoming {
  const incoming = incomingOf(message, app, direct);
  if (isPairingCode(incoming.text)) return { ...incoming, unfit: "pairing" };
  return isInTopic(message, topic) ? incoming : { ...incoming, unfit: "topic_mismatch" };
}

/** Newest first, so that the bound cuts off the oldest. */
function history(api: Api, type: "chat" | "thread", id: string, since?: number): Promise<Listing> {
  const start_time = since === undefined ? undefined : Math.floor(since / 1000);
  const query = { container_id_type: type, container_id: id, start_time, sort_type: "ByCreateTimeDesc", page_size: 50 };
  return api.list("im/v1/messages", query, type === "chat" ? CHAT_PAGES : THREAD_PAGES);
}

async function messageOf(api: Api, id: string): Promise<Message | undefined> {
  return (await api.get<{ items?: Message[] }>(`im/v1/messages/${encodeURIComponent(id)}`)).items?.[0];
}

/** Only a thread's first message names it, so under any other id nothing would be heard. */
export async function refuseUnknownTopic(api: Api, chat: string, topic: string): Promise<void> {
  const message = await messageOf(api, topic).catch((error) => {
    if (reportOf(error).code !== "not_found") throw error;
  });
  if (!message || message.deleted) {
    throw new Failure("not_found", t("lark.no_topic", { id: topic }));
  }
  if (message.chat_id !== chat) {
    throw new Failure("bad_input", t("lark.topic_elsewhere", { id: topic, chat: message.chat_id }));
  }
  if (!isInTopic(message, topic)) {
    throw new Failure("bad_input", t("lark.topic_is_reply", { id: topic, first: String(message.root_id) }));
  }
}

/** A chat lists only the first message of each thread, so the latest threads are listed one by one. */
async function catchUp(
  api: Api,
  app: App,
  source: Chat,
  cursor: number,
  known: string[],
): Promise<{ events: Incoming[]; complete: boolean }> {
  const roots = await history(api, "chat", source.chat, cursor);
  const starters = source.topic ? [await messageOf(api, source.topic)] : roots.items;
  const threads = [...new Set([...known, ...starters.flatMap((message) => message?.thread_id || [])])];
  const listings = [roots];
  for (const thread of threads.slice(0, MOST_THREADS)) {
    const { items, complete } = await history(api, "thread", thread).catch(unlessGone);
    const recent = items.filter(({ create_time }) => Number(create_time) >= cursor);
    listings.push({ items: recent, complete: complete || recent.length < items.length });
  }
  const messages = new Map(listings.flatMap(({ items }) => items.toReversed().map((one) => [one.message_id, one])));
  const direct = app.direct_chats.includes(source.chat);
  const events = [...messages.values()].map((message) => incomingFor(message, app, source, direct));
  return {
    events: events.sort((a, b) => a.created_at - b.created_at),
    complete: listings.every(({ complete }) => complete),
  };
}

function unlessGone(error: unknown): Listing {
  if (error instanceof ProviderError && error.code === "not_found") return { items: [], complete: true };
  throw error;
}

function textContent(key: string, text: string): Content {
  return { msg_type: "post", content: postOf(text), uuid: key };
}

function sendTo(api: Api, chat: string, content: Content): Promise<Message> {
  const body = { ...content, receive_id: chat };
  return api.send("POST", "im/v1/messages", body, { receive_id_type: "chat_id" });
}

function replyTo(api: Api, id: string, content: Content, reply_in_thread: boolean): Promise<Message> {
  const path = `im/v1/messages/${encodeURIComponent(id)}/reply`;
  return api.send("POST", path, { ...content, reply_in_thread });
}

function repliesIn(api: Api, app: App, { chat }: Chat): Connector["replies"] {
  const mirrorOf = (policy: Policy): string | undefined =>
    policy.reply === "configured_mirror" ? policy.mirror : undefined;
  const textOf = (reply: Outgoing, policy: Policy): string =>
    mirrorOf(policy) ? signed(replyText(reply), reply.key) : replyText(reply);

  function isReply(message: Message | undefined, reply: Outgoing, policy: Policy): boolean {
    if (message?.sender.id !== app.id || message.deleted) return false;
    return readsAs(messageText(message.msg_type, message.body.content) ?? "", textOf(reply, policy));
  }

  /** Fails rather than guess, if the history is too long to rule out an earlier copy. */
  async function findEarlier(reply: Outgoing, policy: Policy, since: number): Promise<Message | undefined> {
    const mirror = mirrorOf(policy);
    const thread = mirror ? undefined : (await messageOf(api, reply.target.id))?.thread_id;
    const { items, complete } = await (thread
      ? history(api, "thread", thread)
      : history(api, "chat", mirror ?? chat, since));
    const candidates = items.filter(({ parent_id }) => mirror || thread || parent_id === reply.target.id);
    const found = candidates.find((one) => Number(one.create_time) >= since && isReply(one, reply, policy));
    if (found || complete) return found;
    throw new ProviderError("provider", t("lark.reply_unknown"));
  }

  return {
    async send(reply, policy) {
      const { key, target, tried_at } = reply;
      const isUuidSpent = tried_at !== undefined && tried_at < Date.now() - UUID_LIFE_MS;
      const earlier = isUuidSpent && (await findEarlier(reply, policy, tried_at - CLOCK_SLACK_MS));
      const [mirror, content] = [mirrorOf(policy), textContent(key, textOf(reply, policy))];
      const inThread = policy.reply === "topic_reply";
      const sent =
        earlier || (await (mirror ? sendTo(api, mirror, content) : replyTo(api, target.id, content, inThread)));
      return { id: sent.message_id, thread: mirror ? undefined : sent.thread_id };
    },
    readBack: async (reply, id, policy) => isReply(await messageOf(api, id), reply, policy),
  };
}

function noticesIn(api: Api, { chat, topic }: Chat): Connector["notices"] {
  const send = async (content: Content): Promise<string> =>
    (await (topic ? replyTo(api, topic, content, true) : sendTo(api, chat, content))).message_id;
  return {
    post: (key, text) => send(textContent(key, sanitized(text))),
    show: (card) => send({ msg_type: "interactive", content: JSON.stringify(cardOf(card)), uuid: card.key }),
    replace: (id, card) =>
      api.send("PATCH", `im/v1/messages/${encodeURIComponent(id)}`, { content: JSON.stringify(cardOf(card)) }),
  };
}

export async function confirmPairing(api: Api, message: string, text: string): Promise<void> {
  await replyTo(api, message, textContent(message, text), false);
}
