// Gemini signs the first call of each reply, and refuses a turn in which that signature is missing, as it is from another
// model's calls. https://ai.google.dev/gemini-api/docs/generate-content/thought-signatures
import { DEFAULT_WIRE, type Model } from "../../protocol/index.ts";
import type { WireMessage } from "../wire.ts";
import { CHAT } from "./calls.ts";

const STAND_IN = { extra_content: { google: { thought_signature: "skip_thought_signature_validator" } } };

/** Routers, which name it `google/gemini-…`, carry signatures in a way of their own. */
export function wantsSignedCalls({ api = DEFAULT_WIRE, model }: Model): boolean {
  return api === CHAT && /^(models\/)?gemini-/.test(model);
}

export function withSignedCall(message: WireMessage): WireMessage {
  const first = message.blocks.find((block) => block.type === "call");
  if (!first || first.call.state?.data.extra_content) return message;
  const signed = { ...first, call: { ...first.call, state: { wire: CHAT, data: STAND_IN } } };
  return { ...message, blocks: message.blocks.map((block) => (block === first ? signed : block)) };
}
