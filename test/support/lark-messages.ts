import type { Message } from "../../src/connectors/lark/messages.ts";
import type { serveSockets } from "./lark-socket.ts";
import { APP, type Call, OWNER, pageOf, type Route, refuse, type State } from "./lark-state.ts";

export type Saying = {
  chat?: string;
  from?: string;
  mention?: string | false;
  parent?: string;
  direct?: boolean;
  at?: number;
};

/** `sent` is the content as the bot gave it. */
type Stored = Message & { sent?: string; direct?: boolean };

const HOUR_MS = 3_600_000;
const GROUPS = [
  { chat_id: "oc_team", name: "Team" },
  { chat_id: "oc_2", name: "Others" },
];
const SEND = ["im:message:send_as_bot"];
const READ = ["im:message:readonly"];

/** Chats: mentions, threads, the uuid's hour, history that lists only roots, and readback that is rewritten. */
export function createChats(state: State, { push }: ReturnType<typeof serveSockets>) {
  const messages = new Map<string, Stored>();
  const uuids = new Map<string, { message: Stored; at: number }>();
  const find = (id: string) => messages.get(id) ?? refuse(230011);

  function add(fields: Omit<Stored, "message_id" | "create_time">, parentId?: string, at = Date.now()) {
    const parent = parentId ? find(parentId) : undefined;
    const lineage = parent && {
      parent_id: parentId,
      root_id: parent.root_id ?? parentId,
      thread_id: parent.thread_id,
      chat_id: parent.chat_id,
    };
    const message = { message_id: state.newId("om_"), create_time: `${at}`, ...fields, ...lineage };
    messages.set(message.message_id, message);
    return message;
  }

  function send({ body: { msg_type, content, uuid, receive_id, reply_in_thread } }: Call, parent?: string) {
    if (String(uuid).length > 50 || typeof content !== "string") refuse(230001);
    if (Buffer.byteLength(content) > 30_000) refuse(230025);
    const earlier = uuids.get(uuid);
    if (earlier && earlier.at > Date.now() - HOUR_MS) return earlier.message;
    if (parent && find(parent).deleted) refuse(230011);
    if (parent && reply_in_thread) find(parent).thread_id ??= state.newId("omt_");
    const body = { content: msg_type === "post" ? rewritten(content) : content };
    const sender = { id: APP.id, id_type: "app_id", sender_type: "app" };
    const message = add({ chat_id: receive_id, msg_type, body, sender, sent: content }, parent);
    if (uuid) uuids.set(uuid, { message, at: Date.now() });
    return message;
  }

  function list({ query }: Call) {
    const isDirect = [...messages.values()].some(
      ({ direct, chat_id, thread_id }) => direct && [chat_id, thread_id].includes(query.container_id),
    );
    const subject = "im:message.group_msg";
    if (!isDirect && !state.scopes.has(subject))
      throw { code: 99991672, error: { permission_violations: [{ subject }] } };
    const inChat = (one: Stored) =>
      one.chat_id === query.container_id &&
      !(one.thread_id && one.root_id) &&
      Number(one.create_time) >= Number(query.start_time ?? 0) * 1000;
    const all = [...messages.values()];
    const found = all.filter((one) =>
      query.container_id_type === "chat" ? inChat(one) : one.thread_id === query.container_id,
    );
    return pageOf(query.sort_type === "ByCreateTimeDesc" ? found.reverse() : found, query, 50);
  }

  function patch({ params, body }: Call) {
    if (!JSON.parse(body.content).config?.update_multi) refuse(230099);
    find(params[0]).sent = body.content;
    return {};
  }

  const routes: Route[] = [
    {
      name: "reply",
      pattern: /^POST im\/v1\/messages\/(\w+)\/reply$/,
      scopes: SEND,
      answer: (call) => send(call, call.params[0]),
    },
    { name: "create", pattern: /^POST im\/v1\/messages$/, scopes: SEND, answer: send },
    { name: "patch", pattern: /^PATCH im\/v1\/messages\/(\w+)$/, scopes: SEND, answer: patch },
    {
      name: "get",
      pattern: /^GET im\/v1\/messages\/(\w+)$/,
      scopes: READ,
      answer: ({ params }) => ({ items: [messages.get(params[0]) ?? refuse(99992354)] }),
    },
    { name: "history", pattern: /^GET im\/v1\/messages$/, scopes: READ, answer: list },
    {
      name: "chats",
      pattern: /^GET im\/v1\/chats$/,
      scopes: ["im:chat:readonly"],
      answer: ({ query }) => pageOf(GROUPS, query, 100),
    },
  ];

  /** Pushes a stored message, as often as it is called. */
  function announce(id: string, options?: Parameters<typeof push>[2]) {
    const { msg_type, body, sender, mentions, direct, sent: _, ...same } = find(id);
    const isForBot = direct || mentions?.some((mention) => mention.id === APP.bot);
    if (!isForBot && !state.scopes.has("im:message.group_msg")) return undefined;
    const message = {
      ...{ ...same, chat_type: direct ? "p2p" : "group", message_type: msg_type, content: body.content },
      mentions: mentions?.map((mention) => ({ ...mention, id: { open_id: mention.id } })),
    };
    const from = { sender_id: { open_id: sender.id }, sender_type: sender.sender_type };
    return push("im.message.receive_v1", { sender: from, message }, options);
  }

  /** A person writes, and Lark pushes nothing. Whoever is mentioned is shown under the bot's name. */
  function write(text: string, { chat = "oc_team", from = OWNER, mention = APP.bot, parent, direct, at }: Saying = {}) {
    const mentions = mention ? [{ key: "@_user_1", id: mention, name: "Longhaul" }] : undefined;
    const body = { content: JSON.stringify({ text: mention ? `@_user_1 ${text}` : text }) };
    const sender = { id: from, sender_type: "user" };
    return add({ chat_id: chat, msg_type: "text", body, sender, mentions, direct }, parent, at).message_id;
  }

  function sentOf(type: string) {
    return [...messages.values()].filter(({ sent, msg_type }) => sent && msg_type === type);
  }

  return {
    routes,
    messages,
    announce,
    write,
    /** Writes, pushes, and waits for the transport's ack. */
    async say(text: string, saying?: Saying) {
      const id = write(text, saying);
      await announce(id);
      return id;
    },
    posts: () =>
      sentOf("post").map((one) => ({ ...one, text: JSON.parse(one.sent ?? "").zh_cn.content[0][0].text as string })),
    cards: () => sentOf("interactive").map((one) => ({ ...one, card: JSON.parse(one.sent ?? "") })),
    /** As if an hour had passed. */
    forgetUuids: () => uuids.clear(),
    /** A callback is never retried. */
    press(id: string, value: object, from = OWNER) {
      const context = { open_message_id: id, open_chat_id: find(id).chat_id };
      return push(
        "card.action.trigger",
        { operator: { open_id: from }, action: { tag: "button", value }, context },
        { retries: 0 },
      );
    },
  };
}

/** The locale goes, each line becomes a paragraph, and each link an element. */
function rewritten(content: string) {
  const text = JSON.parse(content)
    .zh_cn.content.flat()
    .map((element: { text: string }) => element.text)
    .join("");
  const elementOf = (piece: string) =>
    piece.startsWith("http")
      ? { tag: "a", text: piece, href: `${piece}?from=lark` }
      : { tag: "text", text: piece, style: [] };
  const paragraphs = text.split(/\n+/).map((line: string) => line.split(/(https?:\/\/[!-~]+)/).map(elementOf));
  return JSON.stringify({ title: "", content: paragraphs });
}
