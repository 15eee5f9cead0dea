import * as z from "zod";
import {
  type AppView,
  type ConnectionDetail,
  type ConnectionView,
  type EventView,
  larkDecision,
  type MaterialView,
  policyChange,
  type Receipt,
  source,
} from "../connectors.ts";
import { saying } from "../issues.ts";
import { t } from "../text.ts";
import { takes } from "./method.ts";

const id = z.string().min(1);
const appId = z
  .string()
  .trim()
  .refine((id) => /^cli_\w+$/.test(id), saying(t("input.app_id")));
/** May be left out when there is only one. */
const app = appId.optional();
const which = z.enum(["pending", "dead", "passed_over", "settled"]);
const limit = z.int().min(1).max(10_000).default(200);

/** Setup goes: `lark/add`, `lark/pair`, `lark/check`, `lark/chats`, `connector/attach`. */
export const connectorMethods = {
  /** Checks the credentials and scopes, and keeps the secret in the keychain. `domain` is feishu, lark or an address. */
  "lark/add": takes({ app: appId, secret: z.string().trim().min(1), domain: id.default("feishu") }).gives<AppView>(),
  /** Every app, with its scope check and repair links. It asks Lark nothing. */
  "lark/apps": takes({}).gives<AppView[]>(),
  /** Asks Lark for the scopes again, after a repair. */
  "lark/check": takes({ app }).gives<AppView>(),
  /** Connects, as the console requires. Whoever first sends the bot `code` becomes the owner; `lark_paired` then fires. */
  "lark/pair": takes({ app }).gives<{ code: string; expires_at: number }>(),
  /** The chats that the bot is in, to choose from. One with no name is where the owner paired. */
  "lark/chats": takes({ app }).gives<{ chat: string; name?: string }[]>(),
  /** Forgets the app and its secret. Refused while a connection or a document uses it. */
  "lark/remove": takes({ app }).gives(),
  /** For an agent's header: state, settings and pending count. A `connector` event carries each change. */
  "connector/list": takes({ goal: id.optional() }).gives<ConnectionView[]>(),
  /** Binds a chat, or a document's comments, to one agent. A chat is read back `catch_up_minutes` from now. */
  "connector/attach": takes({
    goal: id,
    agent: id.optional(),
    app,
    source,
    catch_up_minutes: z.number().min(0).max(10_080).default(60),
    ...policyChange.shape,
  }).gives<ConnectionView>(),
  /** The chat or document, and the people who are listed. */
  "connector/detail": takes({ connection: id }).gives<ConnectionDetail>(),
  /** Changes the settings that are given. For another chat, detach and attach. */
  "connector/configure": takes({ connection: id, ...policyChange.shape }).gives<ConnectionView>(),
  /** Leaves the session and the goal as they are. Refused while events wait, unless `discard` is set. */
  "connector/detach": takes({ connection: id, discard: z.boolean().default(false) }).gives(),
  /** Connects afresh, catches up, and tries again whatever was held up. */
  "connector/reconnect": takes({ connection: id }).gives(),
  /** Accepts the agent's new session. What was queued for the old one follows, or becomes dead letters. */
  "connector/rebind": takes({ connection: id, queued: z.enum(["keep", "dead_letter"]) }).gives<ConnectionView>(),
  /** The latest receipts, oldest first. */
  "connector/receipts": takes({ connection: id, limit }).gives<Receipt[]>(),
  /** What waits, the dead letters, the comments that a filter passed over, or what is settled, oldest first. Reading changes nothing. */
  "connector/letters": takes({ connection: id, which, limit }).gives<EventView[]>(),
  /** Makes a waiting event a dead letter. False if the agent already has it. */
  "connector/cancel": takes({ event: id }).gives<boolean>(),
  /** Takes a dead letter up where it stopped, or drops its text for good. */
  "connector/resolve": takes({ event: id, action: z.enum(["retry", "discard"]) }).gives(),
  /** An attached host's `answer_lark`. `session` must be the one that is attached to the agent. Gives what to tell it. */
  "connector/answer": takes({ goal: id, agent: id, session: id, ...larkDecision.shape }).gives<string>(),
  /** Registers a document's body for a goal, or accepts its latest revision. It reads no comment. */
  "material/accept": takes({ goal: id, app, document: id }).gives<MaterialView>(),
  /** With `check`, asks Lark whether each is still the latest revision. */
  "material/list": takes({ goal: id, check: z.boolean().default(false) }).gives<MaterialView[]>(),
  /** The title, and the `document` to pass to `material/accept`. */
  "material/detail": takes({ goal: id, material: id }).gives<{ app: string; document: string; title: string }>(),
  /** Later attempts no longer get it. */
  "material/remove": takes({ goal: id, material: id }).gives(),
};
