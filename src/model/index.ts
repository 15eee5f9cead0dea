// Asking a model: the wires, retries, and what is known of each service.

export { bodyOf, chunksOf, createBodyHasher, encodeFrame, encodeMessages, optionsOf, type Piece } from "./body.ts";
export { wantsSignedCalls, withSignedCall } from "./chat/gemini.ts";
export {
  errorBody,
  readRequest,
  SERVED_PATH,
  type ServedMessage,
  type ServedReply,
  type ServedRequest,
  streamEnd,
  streamError,
  streamText,
} from "./chat/serve.ts";
export { checkEffort, factsOf, withCost } from "./facts.ts";
export { identityOf, loadProfile, type ProfileIdentity, refuseOtherModel } from "./profiles/identity.ts";
export { discoverModels, otherModelsAt } from "./profiles/listing.ts";
export { PRESETS, presetAt } from "./profiles/presets.ts";
export { testModel } from "./profiles/probe.ts";
export { probeAndReport, refuseUnfit, reportOn } from "./profiles/report.ts";
export { asLastStated, readyModel } from "./profiles/stated.ts";
export { ProviderFailure, type Reply, requestReply } from "./request.ts";
export { pauses, withRetries } from "./retry.ts";
export type { Image } from "./wire.ts";
export { wireOf } from "./wires.ts";
