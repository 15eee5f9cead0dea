// What the decoders of all wires ask of a reply.
import { type Block, callsIn, t, textIn, type Usage } from "../protocol/index.ts";
import { badReply, ProviderFailure } from "./failure.ts";

const BYTES_PER_TOKEN = 4;

/** Throws unless there is something to act on. After the output limit no call runs, since any of them may be partial. */
export function checkUsable(blocks: readonly Block[], finish: string): void {
  const calls = callsIn(blocks);
  const isBlank = !textIn(blocks).trim();
  if (finish === "length" && (calls.length > 0 || isBlank)) {
    throw new ProviderFailure("cut_off", t(calls.length > 0 ? "model.cut_off_in_call" : "model.cut_off_at_once"));
  }
  if (calls.some(({ name }) => !name)) throw badReply(t("model.nameless_call"));
  if (isBlank && calls.length === 0 && finish !== "pause_turn") throw badReply(t("model.empty_reply"));
}

export function estimatedUsage(requestBytes: number, replyChars: number): Usage {
  const [input = 0, output = 0] = [requestBytes, replyChars].map((size) => Math.ceil(size / BYTES_PER_TOKEN));
  return { input, cached: 0, output, estimated: true };
}
