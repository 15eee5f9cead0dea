import * as z from "zod";
import type { Incoming } from "../contract.ts";
import type { App } from "../store.ts";
import { messageText } from "./text.ts";

/** A message as the REST calls give it. */
export type Message = {
  message_id: string;
  chat_id: string;
  root_id?: string;
  parent_id?: string;
  thread_id?: string;
  create_time: string;
  msg_type: string;
  deleted?: boolean;
  body: { content: string };
  sender: { id: string; sender_type: string };
  mentions?: { key: string; id: string; name?: string }[];
};

const openId = z.object({ open_id: z.string().default("") });

/** A pushed message names nearly everything differently. */
export const pushedMessage = z
  .object({
    sender: z.object({ sender_id: openId, sender_type: z.string() }),
    message: z.object({
      message_id: z.string().min(1),
      chat_id: z.string(),
      chat_type: z.string(),
      root_id: z.string().optional(),
      parent_id: z.string().optional(),
      thread_id: z.string().optional(),
      create_time: z.string().regex(/^\d+$/),
      message_type: z.string(),
      content: z.string(),
      mentions: z.array(z.object({ key: z.string(), id: openId, name: z.string().optional() })).nullish(),
    }),
  })
  .transform(({ sender, message: { message_type, content, mentions, chat_type, ...same } }) => ({
    ...same,
    direct: chat_type === "p2p",
    msg_type: message_type,
    body: { content },
    sender: { id: sender.sender_id.open_id, sender_type: sender.sender_type },
    mentions: mentions?.map((mention) => ({ ...mention, id: mention.id.open_id })),
  }));

export function isInTopic({ message_id, root_id }: Message, topic: string | undefined): boolean {
  return topic === undefined || topic === (root_id || message_id);
}

/** `direct`: it was sent in a chat with the bot alone. */
export function incomingOf(message: Message, app: App, direct: boolean): Incoming {
  const { message_id: id, sender, mentions = [] } = message;
  const isBot = (mentioned: string): boolean => mentioned === app.bot || mentioned === app.id;
  const names = new Map(mentions.map(({ key, id, name }) => [key, isBot(id) ? "" : `@${name ?? "someone"}`]));
  const words = message.deleted ? undefined : messageText(message.msg_type, message.body.content);
  const text = words?.replace(/@_user_\d+/g, (key) => names.get(key) ?? key).trim() ?? "";
  const unreadable = text === "" ? "unsupported_type" : undefined;
  return {
    id,
    created_at: Number(message.create_time),
    author: sender.id,
    text,
    addressed: direct || mentions.some(({ id }) => isBot(id)),
    parent: message.parent_id || undefined,
    target: { id, thread: message.thread_id || undefined },
    unfit: sender.sender_type === "user" ? unreadable : "not_a_person",
  };
}
