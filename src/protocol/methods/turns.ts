import * as z from "zod";
import type { ApprovalRequest, Question } from "../events.ts";
import type { GateView } from "../goals.ts";
import { saying } from "../issues.ts";
import { IMAGE_LIMITS } from "../messages.ts";
import { t } from "../text.ts";
import { recordId, session, takes, typedText } from "./method.ts";
import { imageName } from "./work.ts";

export type NeedRequest = { kind: "approval"; request: ApprovalRequest } | { kind: "question"; question: Question };

/** Something that waits for the person, however long that takes. A goal's `gate` is put as a question. */
export type Need = { id: string; session: string; at: number; gate?: GateView; workspace?: string } & NeedRequest;

const need = z.string().min(1);
const words = typedText.refine((text) => text.trim() !== "", saying(t("input.empty")));

export const turnMethods = {
  /**
   * Words, images or both. On disk when it resolves; starts a turn if none runs. `key` is new for each message, and a
   * resend is not doubled.
   */
  "turn/send": takes({
    session,
    text: typedText,
    delivery: z.enum(["steer", "queue"]).default("steer"),
    images: z.array(imageName).max(IMAGE_LIMITS.perMessage).default([]),
    key: z.string().min(1).max(100),
    /** Ends `plan` mode, and allows the turn that takes this message. */
    accepts_plan: z.literal(true).optional(),
  }).gives<{ input_id: string }>(),
  /** Takes back queued input. False if the model already has it. */
  "turn/cancel": takes({ session, input_id: recordId }).gives<boolean>(),
  /**
   * Goes on after a stop, a limit, a failure or a crash. The unfinished work comes first, and then each queued message
   * has its turn. With `resume` false, the waiting input comes at once.
   */
  "turn/continue": takes({ session, resume: z.boolean().default(true) }).gives(),
  /** Gives up a request that is silent or waits for a retry, and sends it again with the settings as they are now. */
  "turn/retry": takes({ session }).gives(),
  /** Stops the turn, or its wait for a slot. Queued input stays until the person continues. */
  "turn/stop": takes({ session }).gives(),
  /** The "Needs you" list of all sessions, oldest first. */
  "need/list": takes({}).gives<Need[]>(),
  /** "Allow this turn", with `always` the rules that it offers, or Deny with an optional note. False if it no longer waits. */
  "need/approve": takes({
    need,
    allow: z.boolean(),
    always: z.boolean().optional(),
    note: z.string().optional(),
  }).gives<boolean>(),
  /** An option's text, or the person's own. False if it no longer waits. */
  "need/answer": takes({ need, text: words }).gives<boolean>(),
};
