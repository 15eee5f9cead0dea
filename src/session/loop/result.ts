import type { AssistantMessage } from "../../protocol/index.ts";
import { storedResult } from "../../protocol/index.ts";
import { shownFolder, withoutKeys } from "../../system/index.ts";
import { clipMiddle } from "../context/clip.ts";
import { saveImage } from "../ledger/images.ts";
import { saveOutput } from "../ledger/outputs.ts";
import type { CallOutcome } from "./call.ts";
import type { ParsedCall } from "./reply.ts";
import type { Turn } from "./turn.ts";

/** Masks the result and bounds it. What is clipped is kept for `recall`. */
export function recordResult(turn: Turn, reply: AssistantMessage, call: ParsedCall, settled: CallOutcome): void {
  const { thread, config } = turn;
  const { failed = false, dropped, images, notes = [], synthetic, detail, seen, traceId = reply.trace_id } = settled;
  const id = thread.nextMessageId();

  const whole = masked(turn, settled) || "(no output)";
  const lost = dropped ? `\n[Another ${dropped} bytes were cut from the middle and not kept.]` : "";
  const footer = lost + (turn.resultFooter?.(turn) ?? "");
  const content = clipMiddle(whole, config.maxToolOutputChars - footer.length, id);
  const clipped = content === whole ? undefined : true;
  if (clipped) saveOutput(thread.folder, id, whole);

  // These come on top of the limit, so that a full page does not lose its middle to them.
  const guesses = notes.map((note) => `\n[${turn.secrets.mask(note)}]`).join("");

  turn.say(traceId, {
    role: "tool",
    ...storedResult(call.id, content + guesses + footer),
    images: images?.length ? images.map((bytes) => saveImage(thread.folder, bytes)) : undefined,
    is_error: failed,
    synthetic,
    detail,
    seen,
    clipped,
  });
}

function masked(turn: Turn, { text, seen, detail, synthetic }: CallOutcome): string {
  // What the person typed is not masked, apart from Longhaul's own keys.
  if (detail?.kind === "answer" || synthetic === "denied") return withoutKeys(text);
  if (seen) turn.secrets.noteFileText(text);
  // The model knows a lane by the path at which its commands see it.
  return turn.secrets.mask(seen ? text : text.replaceAll(turn.workdir, () => shownFolder(turn.workdir)));
}
