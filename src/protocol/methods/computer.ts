import * as z from "zod";
import { type DraftTerms, type DraftView, draftScope, type Target } from "../computer.ts";
import { takes } from "./method.ts";

const goal = z.string().min(1);

export const computerMethods = {
  /** The open windows, for the person to choose from. No model sees them. Needs the extension to be enabled. */
  "computer/windows": takes({}).gives<Target[]>(),
  /** What to show before the person allows it. */
  "computer/terms": takes({ goal, ...draftScope.shape }).gives<DraftTerms>(),
  /** Binds `content-ops` on the terms that were shown. `capability/unbind` takes it back. */
  "computer/allow": takes({ goal, ...draftScope.shape, consent: z.string().min(1) }).gives(),
  "computer/drafts": takes({}).gives<DraftView[]>(),
  /** Ends the agent's hold on the window. Its todo waits at a gate until the person hands it back. */
  "computer/take_over": takes({ goal }).gives(),
};
