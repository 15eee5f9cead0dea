import * as z from "zod";
import type { JobReport } from "../events.ts";
import { MAX_ATTACHED_BYTES } from "../messages.ts";
import type { SkillList } from "../skills.ts";
import { session, takes, thread } from "./method.ts";

const id = z.string().min(1);

/** A file in the session's `images/`. */
export const imageName = z.string().regex(/^[0-9a-f]{32}\.[a-z]+$/);

// A session's tasks, subagents and background commands are listed in its `Live`. A subagent's id names its thread.
export const workMethods = {
  /** Its receipt says so, and wakes nothing. Harmless if it has ended. */
  "subagent/stop": takes({ session, id }).gives(),
  /** Ends the command and all that it started. Harmless if it has ended. */
  "background/stop": takes({ session, id }).gives(),
  /** While it runs, and afterwards. It takes nothing from what the model will read. */
  "background/read": takes({ session, id: z.string().regex(/^bg\d+$/) }).gives<JobReport>(),
  /** The skills that a turn in this workspace would have, and those that cannot be used. */
  "skill/list": takes({ workspace: z.string().min(1) }).gives<SkillList>(),
  /** Keeps one image with the session, and gives the name that `turn/send` takes. */
  "image/attach": takes({ session, data: z.base64() }).gives<string>(),
  /** Keeps a file with the session, piece by piece under one random `id`, and gives a path that the model may read. */
  "attachment/write": takes({
    session,
    id: z.string().regex(/^[0-9a-f]{32}$/),
    name: z.string().min(1),
    offset: z.int().min(0).max(MAX_ATTACHED_BYTES),
    data: z.base64(),
  }).gives<string>(),
  /** The image as a `data:` address. */
  "image/read": takes({ session, thread, name: imageName }).gives<string>(),
};
