import * as z from "zod";
import type { ApplyReport, CopyConflict, CopyStatus } from "../lanes.ts";
import { session, takes } from "./method.ts";

/** A session that works in a copy of its workspace. Those that change anything are refused during a turn. */
export const copyMethods = {
  /** From its next turn on. Refused where there can be no true copy, and to leave one that has unapplied changes. */
  "copy/use": takes({ session, on: z.boolean() }).gives(),
  "copy/status": takes({ session }).gives<CopyStatus>(),
  /** One file's unapplied change, as a patch. */
  "copy/diff": takes({ session, path: z.string().min(1) }).gives<string>(),
  "copy/apply": takes({ session }).gives<ApplyReport>(),
  /** Merges the person's later edits into the copy, with markers where they conflict. */
  "copy/update": takes({ session }).gives<CopyConflict[]>(),
  /** Ends its background commands and drops its unapplied changes. Ask the person first. */
  "copy/discard": takes({ session }).gives(),
};
