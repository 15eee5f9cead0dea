import type { Model } from "../../protocol/config.ts";
import { requestReply } from "./request.ts";

/**
 * Checks the address, the key, the model's name and its options with one tiny chat call, since not every service
 * lists its models. It sets no output limit, because services disagree on the name of that field.
 */
export async function probeModel(model: Model, signal: AbortSignal): Promise<void> {
  const messages = [{ role: "user", content: "Reply with the one word OK." }];
  const body = JSON.stringify({ ...model.options, model: model.model, stream: true, messages });
  await requestReply(Buffer.from(body), model, { signal, onDelta: () => {} });
}
